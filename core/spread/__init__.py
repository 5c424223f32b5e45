"""Getting a lesson to other projects and people: doctrine and sync."""
