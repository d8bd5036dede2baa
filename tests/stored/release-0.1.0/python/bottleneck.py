"""A room empties through a door. It writes bottleneck.sqlite and bottleneck.svg."""

import shapely

import vrimmel

floor = shapely.union_all(
    [shapely.box(0, 0, 10, 8), shapely.box(10, 3.4, 11, 4.6), shapely.box(11, 0, 15, 8)]
)
scenario = vrimmel.Scenario(floor, seed=1)
scenario.add_exit("street", shapely.box(14, 0, 15, 8))
scenario.add_group("visitors", count=150, area=shapely.box(0, 0, 9, 8), goal="street")

simulation = vrimmel.Simulation(scenario)
with simulation.record("bottleneck.sqlite"):
    simulation.step(400)
    simulation.picture().save("bottleneck.svg")
    print(simulation.run())

door = shapely.LineString([(10.5, 3.4), (10.5, 4.6)])
flow = vrimmel.measure("bottleneck.sqlite", line=door)["flow_per_s"]
print(f"{flow / door.length:.2f} people per metre and second")
