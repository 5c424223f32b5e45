"""What the dispatcher does, one module a job. `dispatcher.JOBS` lists them."""
