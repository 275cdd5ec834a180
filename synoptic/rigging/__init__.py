"""Working out parts, joints and surfaces from geometry."""
