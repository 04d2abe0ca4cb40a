import type {Agent} from 'node:http';
import type {AgentOptions} from 'node:https';
import {BlockList, isIP} from 'node:net';
import {ConfigError} from './errors.ts';

/** The host without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): string => url.port || (url.protocol === 'https:' ? '443' : '80');

export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

/** A configured proxy always applies. One from the environment spares loopback and NO_PROXY. */
export function chooseProxy(server: URL, configured: string | undefined, env: NodeJS.ProcessEnv): URL | undefined {
  if (configured) return parseProxy(configured, 'The proxy URL');
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const address = env[variable] || env[variable.toLowerCase()];
  if (!address || isLoopback(server)) return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(/[\s,]+/);
  return exemptions.some((rule) => rule && exempts(rule, server)) ? undefined : parseProxy(address, variable);
}

function parseProxy(address: string, source: string): URL {
  const url = address.includes('://') ? address : `http://${address}`;
  if (/^(https?|socks5h?):/i.test(url) && URL.canParse(url)) return new URL(url);
  // The address may hold a password, so it is not quoted.
  throw new ConfigError(`${source} must be an http, https or socks5 URL.`);
}

function exempts(rule: string, server: URL): boolean {
  if (rule === '*') return true;
  const host = hostOf(server);
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return inSubnet(host, network, Number(bits));
  const [, name = rule, port] = isIP(rule) ? [] : (/^\[?(.+?)\]?(?::(\d+))?$/.exec(rule) ?? []);
  if (port && port !== portOf(server)) return false;
  if (isIP(name)) return inSubnet(host, name, isIP(name) === 4 ? 32 : 128);
  if (isIP(host)) return false;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function inSubnet(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (!version || isIP(host) !== version || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(host, family);
}

export async function proxyAgent(proxy: URL, server: URL, options: AgentOptions): Promise<Agent> {
  if (proxy.protocol.startsWith('socks')) {
    const {SocksProxyAgent} = await import('socks-proxy-agent');
    // The proxy resolves the name, as it does for kubectl: a private endpoint has no address on this side.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), options);
  }
  if (server.protocol === 'https:') {
    const {HttpsProxyAgent} = await import('https-proxy-agent');
    return new HttpsProxyAgent(proxy, options);
  }
  const {HttpProxyAgent} = await import('http-proxy-agent');
  return new HttpProxyAgent(proxy, options);
}
