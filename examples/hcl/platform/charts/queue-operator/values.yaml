image: example.com/queue-operator:1
brokerToken: ''
