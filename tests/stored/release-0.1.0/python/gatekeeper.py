"""People keep coming, and a gate closes whenever the platform behind it is full."""

import numpy as np
import shapely

import vrimmel

scenario = vrimmel.Scenario(shapely.box(0, 0, 30, 4))
scenario.add_door("gate", shapely.LineString([(15, 0), (15, 4)]))
scenario.add_exit("train", shapely.box(29, 0, 30, 4), open=False)

simulation = vrimmel.Simulation(scenario)
most = 0
for second in range(150):
    if second < 40:
        simulation.add_agents([(1, 1), (1, 2), (1, 3)], "train")
    on_platform = int(np.sum(simulation.positions[:, 0] > 15))
    most = max(most, on_platform)
    (simulation.close_doors if on_platform >= 40 else simulation.open_doors)("gate")
    (simulation.open_doors if second % 40 >= 30 else simulation.close_doors)("train")
    simulation.step(20)

print(f"{simulation.tally.arrived} boarded, with at most {most} on the platform")
