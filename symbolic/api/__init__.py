"""What Python users call. `symbolic` exports each function when it is first asked for."""
