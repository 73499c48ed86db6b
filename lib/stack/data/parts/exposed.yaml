# The start of a Service for the Pods labelled `app`, open to the outside when it has an `address`.
# A load balancer also opens a port on every node, and in a cloud a public address. So only a server that has a `login`
# gets one, and only when the configuration says whom it admits. A closed Service spells its empty fields out, or the
# API server would keep what another tool had set.
- apiVersion: v1
  kind: Service
  metadata: {name: <<name>>}
  spec:
    selector: {hivemr3_app: <<app>>}
    #if address login basics.loadBalancerSourceRanges
    type: LoadBalancer
    loadBalancerSourceRanges: <<basics.loadBalancerSourceRanges>>
    #else
    type: ClusterIP
    #end
    # The API server refuses a loopback address here. A laptop's cluster opens its load balancers there anyway.
    #if address !address=127.0.0.1
    externalIPs: [<<address>>]
    #else
    externalIPs: []
    #end
