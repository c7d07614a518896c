"""How one OpenAPI spec would break a client that was written to an earlier one.

The server must take every request that the earlier spec allowed, and each reply must still have
what that spec promised. Replies may gain fields, values of an enumeration and kinds of a tagged
union, as docs/api.md tells clients to expect.
"""

import re
from dataclasses import dataclass, field
from operator import gt, lt

_TIGHTER = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"), gt),
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"), lt),
}
_EXACT = ("pattern", "format", "multipleOf", "uniqueItems")


def _alternatives(spec, schema):
    if schema is True:
        return [{}]
    if reference := schema.get("$ref"):
        return _alternatives(spec, spec["components"]["schemas"][reference.rpartition("/")[2]])
    if union := schema.get("anyOf") or schema.get("oneOf"):
        return [each for member in union for each in _alternatives(spec, member)]
    return [schema]


def _values(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _tags(schema):
    return {n: each["const"] for n, each in schema.get("properties", {}).items() if "const" in each}


def _is_another_kind(one, other):
    return any(_tags(other).get(name, tag) != tag for name, tag in _tags(one).items())


def _type_holds(sent, taken):
    kinds = sent.get("type"), taken.get("type")
    return kinds[1] in (None, kinds[0]) or kinds == ("integer", "number")


@dataclass
class _Direction:
    """Whether what one spec lets be sent is what the other expects to take."""

    sender: dict
    taker: dict
    is_request: bool
    open: set = field(default_factory=set)  # schemas may contain themselves

    def breaks(self, sent, taken, place):
        accepted = _alternatives(self.taker, taken)
        for one in _alternatives(self.sender, sent):
            typed = [each for each in accepted if _type_holds(one, each)]
            alike = [each for each in typed if not _is_another_kind(one, each)]
            if alike:
                yield from min((self._compare(one, each, place) for each in alike), key=len)
            elif self.is_request:
                yield f"{place} no longer takes {_tags(one) or one.get('type', 'any value')}"
            elif len(typed) < 2:
                yield f"{place} may now be {_tags(one) or one.get('type', 'any value')}"

    def _compare(self, sent, taken, place):
        if (pair := (id(sent), id(taken))) in self.open or not taken:
            return []
        self.open.add(pair)
        found = [*self._limits(sent, taken, place), *self._fields(sent, taken, place)]
        for part in ("items", "additionalProperties"):
            if isinstance(taken.get(part), dict) and sent.get(part) is not False:
                found += self.breaks(sent.get(part, {}), taken[part], f"{place}[]")
        places = zip(sent.get("prefixItems", []), taken.get("prefixItems", []), strict=False)
        for index, members in enumerate(places):
            found += self.breaks(*members, f"{place}[{index}]")
        self.open.remove(pair)
        return found

    def _limits(self, sent, taken, place):
        if not self.is_request:
            if taken.get("format") not in (None, sent.get("format")):
                yield f"{place} is no longer a {taken['format']}"
            return
        if (allowed := _values(taken)) is not None:
            for value in _values(sent) or ["every value"]:
                if value not in allowed:
                    yield f"{place} no longer takes {value}"
        elif _values(sent) is None:
            for name, is_tighter in _TIGHTER.items():
                if name in taken and (name not in sent or is_tighter(taken[name], sent[name])):
                    yield f"{place} has a tighter {name}"
            for name in _EXACT:
                if name in taken and taken[name] != sent.get(name):
                    yield f"{place} has another {name}"

    def _fields(self, sent, taken, place):
        given, expected = sent.get("properties", {}), taken.get("properties", {})
        for name in given if self.is_request else expected:
            if name in given and name in expected:
                yield from self.breaks(given[name], expected[name], f"{place}.{name}")
            else:
                yield f"{place}.{name} is gone"
        for name in sorted({*taken.get("required", [])} - {*sent.get("required", [])}):
            if self.is_request:
                yield f"{place}.{name} is now required"
            elif name in given:
                yield f"{place}.{name} may now be left out"

    def content_breaks(self, then, now, place):
        for kind, earlier in then.get("content", {}).items():
            if (later := now.get("content", {}).get(kind)) is None:
                yield f"{place} as {kind} is gone"
                continue
            pair = earlier.get("schema", {}), later.get("schema", {})
            yield from self.breaks(*(pair if self.is_request else pair[::-1]), place)


def _operations(spec):
    """A client knows where a path's parameters go, and never sends their names."""
    return {
        f"{method.upper()} {re.sub(r'{[^}]+}', '{}', path)}": (path, operation)
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
    }


def _parameters(path, operation):
    """As the fields of one object."""
    in_path, schema = re.findall(r"{([^}]+)}", path), {"properties": {}, "required": []}
    for each in operation.get("parameters", []):
        name = each["name"]
        name = f"{each['in']}.{in_path.index(name) if each['in'] == 'path' else name}"
        schema["properties"][name] = each["schema"]
        schema["required"] += [name] * each.get("required", False)
    return schema


def _is_open(operation):
    return not all(operation.get("security") or [{}])


def _successes(operation):
    return {code: reply for code, reply in operation["responses"].items() if code[0] == "2"}


def breaks(released, current):
    requests, replies = _Direction(released, current, True), _Direction(current, released, False)
    operations, found = _operations(current), []
    for route, (path, then) in _operations(released).items():
        if route not in operations:
            found.append(f"{route} is gone")
            continue
        now = operations[route][1]
        found += requests.breaks(_parameters(path, then), _parameters(*operations[route]), route)
        if _is_open(then) and not _is_open(now):
            found.append(f"{route} now needs a token")
        bodies = then.get("requestBody", {}), now.get("requestBody", {})
        if bodies[1].get("required") and not bodies[0].get("required"):
            found.append(f"{route} now needs a body")
        found += requests.content_breaks(*bodies, f"{route} body")
        if _successes(then).keys() != _successes(now).keys():
            found.append(f"{route} succeeds with another status")
        for code, reply in then["responses"].items():
            if code in now["responses"]:
                found += replies.content_breaks(reply, now["responses"][code], f"{route} {code}")
    return found
