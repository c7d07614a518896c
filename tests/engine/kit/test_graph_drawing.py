from halfsplit_engine.kit.graph_drawing import untangle


def test_crossed_edges_are_untangled():
    upper, lower = untangle([["a", "b"], ["c", "d"]], {"c": ["b"], "d": ["a"]})
    assert set(zip(upper, lower, strict=True)) == {("a", "d"), ("b", "c")}
