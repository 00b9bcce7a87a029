"""The layered drawing of any graph of operators. It knows nothing of kinds."""
