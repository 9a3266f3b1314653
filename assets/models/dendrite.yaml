# Kobayashi's phase field. `p` is 1 in the solid and 0 in the melt, which starts at temperature 0 and
# freezes below 1. Freezing releases heat, which holds back all but the tips. Try --set arms=4.
name: dendrite
description: A crystal grows branches into an undercooled melt
size: [400, 400]
type: float32
boundary: nearest
params:
  arms: 6
  anisotropy: 0.04
  latent: 1.6      # the heat that freezing releases
  noise: 0.01      # which starts the side branches
  width: 0.01      # of the interface
  tau: 0.0003      # the interface's relaxation time
  alpha: 0.9       # the largest driving force, below 1
  gamma: 10        # how soon undercooling reaches it
  h: 0.03          # the side of a cell
  dt: 0.0001       # stable while dt < h*h/4
fields:
  p: {init: "hypot(x - (nx - 1)/2, y - (ny - 1)/2) < 4 ? 1 : 0"}
  temperature: {}
update: |
  // The flux through the cell's right face. The relative width ea depends on the direction of
  // the gradient (ax, ay) there, and dea is its derivative by that angle.
  ax = p[1,0] - p;
  ay = (p[0,1] + p[1,1] - p[0,-1] - p[1,-1])/4;
  a = arms*atan2(ay, ax);
  ea = 1 + anisotropy*cos(a);
  dea = -arms*anisotropy*sin(a);
  right = ea*(ea*ax - dea*ay);

  // The same through its lower face.
  bx = (p[1,0] + p[1,1] - p[-1,0] - p[-1,1])/4;
  by = p[0,1] - p;
  b = arms*atan2(by, bx);
  eb = 1 + anisotropy*cos(b);
  deb = -arms*anisotropy*sin(b);
  down = eb*(eb*by + deb*bx);

  spread = width*width/(h*h)*(right - right[-1,0] + down - down[0,-1]);
  drive = alpha/pi*atan(gamma*(1 - temperature)) + noise*(fast_random() - 0.5);
  frozen = dt/tau*(spread + p*(1 - p)*(p - 0.5 + drive));
  p' = p + frozen;

  around = temperature[-1,0] + temperature[1,0] + temperature[0,-1] + temperature[0,1];
  temperature' = temperature + dt/(h*h)*(around - 4*temperature) + latent*frozen;
