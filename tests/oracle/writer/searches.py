"""Writes a game on a board whose values also search from the ends of routes, and for ends that may be absent."""

from tests.oracle.writer.ways import BoardRules

_ENDS = ["{unit}'s aim", "{unit}'s rival", "{unit}'s rival's aim", "{place}'s keeper", "{place}'s keeper's location"]
_TERMS = {
    "errand": "({quantifier} {course} to {end})",
    "errands": "count(every {course} to {end})",
    "relay": "count(every {named course} where (some route {onward} to {goal}))",
    "detour": "(some {named course} to {end} where (some route called leg {onward} where leg's cost > path's cost))",
}


class Searches(BoardRules):
    def _way(self, way):
        routes = super()._way(way)
        head = routes["by"][0].partition(" from ")[0]
        return routes | {"onward": [f"{head} from path's end within {each} * {{one}}" for each in (1, 2)]}

    def _values(self, way, routes):
        names = routes | {"unit": ["whom"], "place": ["there"], "end": _ENDS}
        for name, term in _TERMS.items():
            self.declare(f"value {way} {name} (whom: unit, there: {{space}}) = {term}", **names)
