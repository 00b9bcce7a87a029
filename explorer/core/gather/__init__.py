"""How the compiler lowers an `IndirectLoad`, and the addresses that its threads compute."""
