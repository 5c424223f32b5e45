"""A throwaway workspace to try things in."""
