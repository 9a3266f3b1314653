"""What xdotool cannot do: drop a file on a window, and press keys with no process to start."""

import ctypes as c
import struct

from desktop import wait_for

x11 = c.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = c.c_void_p
for function in (x11.XInternAtom, x11.XDefaultRootWindow, x11.XCreateSimpleWindow):
    function.restype = c.c_ulong
SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
EVENT_BYTES = 24 * c.sizeof(c.c_long)
L = c.c_ulong


class Connection:
    def __init__(self, desktop):
        self.display = c.c_void_p(x11.XOpenDisplay(desktop.display.encode()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        x11.XCloseDisplay(self.display)

    def atom(self, name):
        return x11.XInternAtom(self.display, name.encode(), 0)

    def send(self, window, kind, layout, *values):
        event = struct.pack(f"iLiP{layout}", kind, 0, 1, 0, *values).ljust(EVENT_BYTES, b"\0")
        x11.XSendEvent(self.display, L(window), 0, L(0), event)
        x11.XFlush(self.display)

    def tap(self, key=None, button=None):
        """Press and release a key, named as X names it, or a button."""
        xtest = c.CDLL("libXtst.so.6")
        for is_down in (1, 0):
            if key:
                code = x11.XKeysymToKeycode(self.display, L(x11.XStringToKeysym(key.encode())))
                xtest.XTestFakeKeyEvent(self.display, code & 255, is_down, L(0))
            else:
                xtest.XTestFakeButtonEvent(self.display, button, is_down, L(0))
        x11.XFlush(self.display)

    def drop(self, path, target):
        """Be the source in the XDND protocol, as a file manager is."""
        root = x11.XDefaultRootWindow(self.display)
        source = x11.XCreateSimpleWindow(self.display, L(root), 0, 0, 1, 1, 0, L(0), L(0))
        selection, uris = self.atom("XdndSelection"), self.atom("text/uri-list")
        x11.XSetSelectionOwner(self.display, L(selection), L(source), L(0))
        for name, words in (
            ("XdndEnter", (5 << 24, uris, 0, 0)),
            ("XdndPosition", (0, 300 << 16 | 300, 0, self.atom("XdndActionCopy"))),
            ("XdndDrop", (0, 0, 0, 0)),
        ):
            self.send(target, CLIENT_MESSAGE, "LLi5L", target, self.atom(name), 32, source, *words)
        event = c.create_string_buffer(EVENT_BYTES)
        wait_for(lambda: x11.XCheckTypedEvent(self.display, SELECTION_REQUEST, event), "a request")
        asker, _, _, place, time = struct.unpack_from("iLiP6L", event)[5:]
        data = f"{path.resolve().as_uri()}\r\n".encode()
        x11.XChangeProperty(self.display, L(asker), L(place), L(uris), 8, 0, data, len(data))
        self.send(asker, SELECTION_NOTIFY, "5L", asker, selection, uris, place, time)
        finished = self.atom("XdndFinished")
        wait_for(
            lambda: x11.XCheckTypedEvent(self.display, CLIENT_MESSAGE, event)
            and struct.unpack_from("iLiPLL", event)[5] == finished,
            "the drop's end",
        )
