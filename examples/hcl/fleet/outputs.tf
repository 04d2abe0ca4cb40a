output "replicas" {
  description = "The number of pods in each selected cluster."
  value       = local.shares
}

output "ips" {
  description = "The addresses for the host's A record."
  value       = data.kubernetes_fleet_endpoints.web.ips
}

output "ips_by_cluster" {
  description = "The same for each cluster, for DNS that routes by region."
  value       = data.kubernetes_fleet_endpoints.web.ips_by_cluster
}
