"""The shortest paths between two nodes, the likeliest walk first.

A walk follows a path with probability `1 / degree` multiplied over every node that it leaves, so
a path through a hub ranks below one through a node with few edges.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.compiled import compiled
from psev.engine.walk.adjacency import Adjacency, Bundles

# Each is (number, from, to). numba learns the type of an empty list from a comprehension.
Steps = list[tuple[Any, Any, Any]]


@dataclass(frozen=True, eq=False)
class ShortestPaths:
    total: int
    nodes: Ints  # (paths, length + 1)
    bundles: Ints  # (paths, length) the edges of each step
    probability: Floats  # (paths,)


def shortest_paths(
    adjacency: Adjacency, bundles: Bundles, usable: Bools, source: int, target: int, *, direct: bool, most: int
) -> ShortestPaths:
    """The `most` likeliest, over the `usable` bundles. Equally likely ones come in the order of their nodes."""
    total, nodes, along, odds = _search(
        adjacency.starts, adjacency.neighbours, bundles.of_slot, usable, source, target, direct, most
    )
    # A count beyond 2**53 is no longer exact, and beyond 2**63 no longer fits a reply.
    return ShortestPaths(int(min(total, 2**53)), nodes, along, 1 / odds)


@compiled
def _search(
    starts: Ints, neighbours: Ints, of_slot: Ints, usable: Bools, source: int, target: int, direct: bool, most: int
) -> tuple[float, Ints, Ints, Floats]:
    steps, length = _steps_on_paths(starts, neighbours, of_slot, usable, source, target, direct)
    if not length and source != target:
        return 0.0, np.empty((0, 1), np.int32), np.empty((0, 0), np.int32), np.empty(0)
    total, nodes, odds = _likeliest(starts, steps, length, source, target, most)
    return total, nodes, _bundles_along(starts, neighbours, of_slot, nodes), odds


@compiled
def _steps_on_paths(
    starts: Ints, neighbours: Ints, of_slot: Ints, usable: Bools, source: int, target: int, direct: bool
) -> tuple[Steps, int]:
    """Every step of every shortest path, last steps first, and the paths' length.

    Searches from both ends, a layer at a time, on whichever side has fewer edges to look at.
    """
    size = len(starts) - 1
    steps: Steps = [(0, 0, 0) for _ in range(0)]
    if source == target:
        return steps, 0
    side_of = np.zeros(size, np.int8)  # 1 from the source, 2 from the target
    depth = np.empty(size, np.int32)
    found = np.empty((3, size), np.int32)  # each side's nodes, in the order found
    begin, end, layers, edges = np.zeros((4, 3), np.int64)
    for side, node in ((1, source), (2, target)):
        side_of[node], depth[node], found[side, 0], end[side] = side, 0, node, 1
        edges[side] = starts[node + 1] - starts[node]

    on_path = np.zeros(size, np.bool_)
    middle: Steps = [(0, 0, 0) for _ in range(0)]
    while not middle:
        side = 1 if edges[1] <= edges[2] else 2
        if begin[side] == end[side]:
            return steps, 0
        count, next_edges = end[side], 0
        for node in found[side, begin[side] : end[side]]:
            for slot in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                other = np.uint32(neighbours[slot])
                if side_of[other] == 3 - side:
                    if usable[of_slot[slot]] and (direct or depth[node] + depth[other] > 0):
                        on_path[node] = on_path[other] = True
                        near, far = (node, other) if side == 1 else (other, node)
                        middle.append((np.int64(layers[1]), np.int64(near), np.int64(far)))
                elif not middle and side_of[other] == 0 and usable[of_slot[slot]]:
                    side_of[other], depth[other], found[side, count] = side, layers[side] + 1, other
                    count += 1
                    next_edges += starts[other + 1] - starts[other]
        if not middle:
            begin[side], end[side], edges[side] = end[side], count, next_edges
            layers[side] += 1

    length = layers[1] + layers[2] + 1
    for side in (2, 1):
        # From the middle outwards, a node is on a path if a neighbour one layer deeper is.
        for node in found[side, : begin[side]][::-1]:
            for slot in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                other = np.uint32(neighbours[slot])
                deeper = on_path[other] and side_of[other] == side and depth[other] == depth[node] + 1
                if deeper and usable[of_slot[slot]]:
                    on_path[node] = True
                    if side == 1:
                        steps.append((np.int64(depth[node]), np.int64(node), np.int64(other)))
                    else:
                        steps.append((length - 1 - depth[node], np.int64(other), np.int64(node)))
        if side == 2:
            steps.reverse()
            steps.extend(middle)
    return steps, length


@compiled
def _likeliest(
    starts: Ints, steps: Steps, length: int, source: int, target: int, most: int
) -> tuple[float, Ints, Floats]:
    """The number of paths, and the best with their odds (the product of the degrees left).

    Knowing each node's best odds to the target, a beam of `most` beginnings loses no best path.
    """
    size = len(starts) - 1
    onward, ways = np.empty(size), np.empty(size)
    for _, node, _ in steps:
        onward[node], ways[node] = np.inf, 0
    onward[target] = ways[target] = 1
    for _, node, other in steps:
        onward[node] = min(onward[node], onward[other] * (starts[node + 1] - starts[node]))
        ways[node] += ways[other]

    beam, odds = np.full((1, length + 1), source, np.int32), np.ones(1)
    in_beam = np.zeros(size, np.bool_)
    next_step = len(steps) - 1
    for number in range(length):
        for node in beam[:, number]:
            in_beam[node] = True
        found = [0 for _ in range(0)]
        while next_step >= 0 and steps[next_step][0] == number:
            _, node, other = steps[next_step]
            if in_beam[node]:
                found.append(node * size + other)
            next_step -= 1
        moves = np.array(found)
        moves = moves[_order(moves.astype(np.float64))]

        options = [(0, 0, 0.0) for _ in range(0)]
        for path in range(len(beam)):
            node = beam[path, number]
            so_far = odds[path] * (starts[node + 1] - starts[node])
            for move in moves[np.searchsorted(moves, node * size) : np.searchsorted(moves, (node + 1) * size)]:
                options.append((path, move - node * size, so_far))
        best = _order(np.array([so_far * onward[other] for _, other, so_far in options]))[:most]
        if number < length - 1:
            best = best[_order(best.astype(np.float64))]
        longer, odds = np.empty((len(best), length + 1), np.int32), np.empty(len(best))
        for row, option in enumerate(best):
            path, other, odds[row] = options[option]
            for column in range(number + 1):
                longer[row, column] = beam[path, column]
            longer[row, number + 1] = other
        beam = longer
    return ways[source], beam[:most], odds[:most]


@compiled
def _order(keys: Floats) -> Ints:
    return np.argsort(keys, kind="mergesort")


@compiled
def _bundles_along(starts: Ints, neighbours: Ints, of_slot: Ints, paths: Ints) -> Ints:
    along = np.empty((len(paths), paths.shape[1] - 1), np.int32)
    for path, step in np.ndindex(along.shape):
        node = paths[path, step]
        offset = np.searchsorted(neighbours[starts[node] : starts[node + 1]], paths[path, step + 1])
        along[path, step] = of_slot[starts[node] + offset]
    return along
