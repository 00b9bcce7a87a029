"""The SIMT candidate: its plan, its address policy, and the addresses that its threads compute."""
