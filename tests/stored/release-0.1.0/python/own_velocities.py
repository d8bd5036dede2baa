"""Your code says where everybody wants to go, and ORCA keeps them apart."""

import numpy as np
import shapely

import vrimmel

angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
starts = 15 * np.column_stack([np.cos(angles), np.sin(angles)])
goals = -starts

simulation = vrimmel.Simulation(vrimmel.Scenario(shapely.box(-25, -25, 25, 25), model="orca"))
ids = simulation.add_agents(starts, radius=0.3)
random = np.random.default_rng(1)
distances = np.full(len(ids), 30.0)
while distances.max() > 0.3 and simulation.time < 120:
    offsets = goals - simulation.positions
    distances = np.linalg.norm(offsets, axis=1)
    # Perfect symmetry would hold everybody in the middle.
    jitter = random.normal(0, 0.05, offsets.shape)
    simulation.set_preferred_velocities(ids, offsets / np.maximum(distances, 1)[:, None] + jitter)
    simulation.step()

print(f"{(distances <= 0.3).sum()} of {len(ids)} are opposite after {simulation.time:.1f} s")
