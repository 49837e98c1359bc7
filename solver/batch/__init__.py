"""Many deals at once: workers, statistics, the result store and the cluster."""
