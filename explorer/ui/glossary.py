"""The one glossary. Its terms get a tooltip wherever a page shows them."""

GLOSSARY = {
    "stride": "How many elements apart in memory two neighbours along a dimension are.",
    "stride mask": "One bit a dimension, set unless its stride is 0. Dimension 0 is the lowest bit.",
    "span": "The range of addresses that some dimensions take, from their first element to their last.",
    "broadcast": "A dimension with stride 0: every coordinate on it reads the same address.",
    "dense": "Row-major with no gap, overlap or broadcast, and no symbolic size.",
    "physical repeats": "Per dimension, how many distinct elements the compiler thinks are stored.",
    "symbolic": "Known only at run time. The compiler knows nothing of a symbol, not even that it is positive.",
    "GM": "Global memory: the device's large off-chip memory, shared by all cores.",
    "UB": "Unified buffer: a vector core's small on-chip memory, which data must pass through to be computed on.",
    "DMA": "Direct memory access: a block copy between GM and UB.",
    "SIMT": "Single instruction, multiple threads: each thread works out one element's addresses and reads GM.",
    "SIMD": "Single instruction, multiple data: a window of the input is copied to UB and gathered in registers.",
    "SK": "The candidate that cuts a kernel into stages, which hand over through workspaces in GM.",
    "tile": "The part of a tensor that a core holds in UB at one time.",
    "tiling key": "The number by which the host tells the device which of an operator's kernels to run.",
    "replay": "The decided plan, carried out by its own address arithmetic and compared with NumPy's answer.",
}
