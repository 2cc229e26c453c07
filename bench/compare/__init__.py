"""What bench/run does: csrforge beside its peers, on any graph."""
