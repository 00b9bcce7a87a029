"""Profiles of a model that ran: traces of torch.profiler, and tables of the Ascend profiler."""
