from tests.conformance import failing_vectors


def test_every_view_vector_holds():
    assert failing_vectors("view") == {}
