"""How far is it to a door from everywhere in a hall? It writes paths.svg."""

import numpy as np

import vrimmel

planner = vrimmel.PathPlanner(vrimmel.example("concert-hall.wkt"), radius=0.2)
starts = np.random.default_rng(1).uniform((0, 0), (40, 30), (10_000, 2))
paths = planner.find(starts, (39, 21))

found = paths.statuses == "found"
print(f"{found.sum()} paths, of up to {paths.lengths[found].max():.1f} m")
planner.picture(starts[found][:100], (39, 21)).save("paths.svg")
