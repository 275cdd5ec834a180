"""The statechart interpreter, expression evaluation and templates."""
