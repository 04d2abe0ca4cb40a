apiVersion: v2
name: queue-operator
version: 1.0.0
