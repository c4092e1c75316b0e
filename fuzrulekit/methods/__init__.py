"""The methods: one module or small package each, written to be read beside its paper."""
