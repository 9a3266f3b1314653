# gridstep-view.
