import csrforge
import numpy as np
import pytest
import scipy.sparse

pytestmark = pytest.mark.filterwarnings("ignore:Sparse CS. tensor support is in beta")


@pytest.fixture(
    params=[
        {"rows": rows, **options}
        for rows in ("source", "destination")
        for options in ({}, {"order": "input"}, {"duplicates": "sum", "index_width": 64})
    ],
    ids=str,
)
def any_layout(request, edges, device):
    return csrforge.build(*edges, vertices=(50, 53), device=device, **request.param)


@pytest.fixture
def dense(edges):
    return scipy.sparse.coo_array((edges[2], edges[:2]), shape=(50, 53)).toarray()


def test_scipy_gets_the_matrix_and_cannot_harm_the_graph(any_layout, dense, host):
    before = host(any_layout.indices).copy()
    matrix = any_layout.to_scipy()
    matrix.sum_duplicates()
    assert np.allclose(matrix.toarray(), dense)
    assert np.array_equal(host(any_layout.indices), before)


def test_torch_gets_the_matrix(any_layout, dense, library):
    torch = library("torch")
    matrix = any_layout.to_torch()
    with torch.sparse.check_sparse_tensor_invariants():
        rows = matrix.to_sparse_csr()
        torch.sparse_csr_tensor(rows.crow_indices(), rows.col_indices(), rows.values(), rows.shape)
    assert str(matrix.device) == any_layout.device
    assert np.allclose(matrix.to_dense().cpu(), dense)


def test_cupy_gets_the_matrix(any_layout, dense, gpu, host):
    before = host(any_layout.indices).copy()
    matrix = any_layout.to_cupy()
    assert np.allclose(matrix.toarray().get(), dense)
    matrix.sum_duplicates()
    assert np.array_equal(host(any_layout.indices), before)


@pytest.mark.parametrize("rows", ["source", "destination"])
@pytest.mark.parametrize("index_width", [32, 64])
def test_scipy_shares_memory(edges, rows, index_width):
    def shared(graph, matrix):
        pairs = (
            (graph.offsets, matrix.indptr),
            (graph.indices, matrix.indices),
            (graph.weights, matrix.data),
        )
        return [np.shares_memory(*pair) for pair in pairs]

    graph = csrforge.build(*edges, rows=rows, index_width=index_width, duplicates="first")
    assert all(shared(graph, graph.to_scipy()))
    assert not any(shared(graph, graph.to_scipy(copy=True)))
    repeated = csrforge.build(*edges, rows=rows, index_width=index_width)
    assert all(shared(repeated, matrix := repeated.to_scipy(copy=False)))
    assert not matrix.indices.flags.writeable


def test_torch_and_pyg_share_memory(place, library):
    torch = library("torch")
    graph = csrforge.build(place([0, 1]), place([1, 2]), place(np.ones(2, np.float32)))
    ours = [torch.from_dlpack(a).data_ptr() for a in (graph.offsets, graph.indices, graph.weights)]
    matrix, adj_t = graph.to_torch(copy=False), graph.to_pyg(copy=False)
    assert [
        a.data_ptr() for a in (matrix.ccol_indices(), matrix.row_indices(), matrix.values())
    ] == ours
    assert [
        a.data_ptr() for a in (adj_t.crow_indices(), adj_t.col_indices(), adj_t.values())
    ] == ours


def test_cupy_shares_memory(edges, gpu, library):
    graph = csrforge.build(*edges, device=gpu)
    matrix = graph.to_cupy(copy=False)
    ours = [
        library("cupy").asarray(a).data.ptr for a in (graph.offsets, graph.indices, graph.weights)
    ]
    assert [a.data.ptr for a in (matrix.indptr, matrix.indices, matrix.data)] == ours


def test_a_copy_that_is_forbidden_is_named(edges, library):
    library("torch")
    with pytest.raises(csrforge.UsageError, match="repeated edges"):
        csrforge.build(*edges).to_torch(copy=False)
    with pytest.raises(csrforge.UsageError, match="repeated edges"):
        csrforge.build(*edges).to_pyg()
    with pytest.raises(csrforge.UsageError, match="rows by destination"):
        csrforge.build([0], [1], rows="source").to_pyg(copy=False)


def test_widths_that_differ_are_matched():
    graph = csrforge.build([0], [2**31], vertices=(1, 2**31 + 1), rows="source")
    assert graph.to_scipy()[0, 2**31] == 1
    with pytest.raises(csrforge.UsageError, match="index_width=64"):
        graph.to_scipy(copy=False)


@pytest.mark.parametrize("rows", ["source", "destination"])
@pytest.mark.parametrize("layer", ["GCNConv", "SAGEConv", "GraphConv"])
def test_a_pyg_layer_gives_the_same_output(edges, device, library, rows, layer):
    torch = library("torch")
    torch.manual_seed(0)
    pairs = np.unique(np.stack(edges[:2]), axis=1)
    # GCNConv gives every vertex one loop in an edge_index, but one more in a sparse tensor.
    edge_index = torch.tensor(pairs[:, pairs[0] != pairs[1]], device=device)
    convolution = getattr(library("torch_geometric.nn"), layer)(8, 4).to(device)
    features = torch.rand(50, 8, device=device)
    adj_t = csrforge.build(edge_index, rows=rows).to_pyg()
    assert torch.allclose(
        convolution(features, adj_t), convolution(features, edge_index), atol=1e-5
    )
