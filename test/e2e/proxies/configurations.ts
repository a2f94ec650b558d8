const TLS_CHECK = 'check check-ssl verify none'
const READYZ = 'option httpchk GET /readyz'

/** The first check runs at once, and the long interval gives it time on a busy machine. */
export const haproxy =
  ({ defaults = '', bind = '', front = '', back = '', server = '' }) =>
  ({ port, api, pem }) =>
    [
      `defaults\noption log-health-checks\ntimeout connect 30s\n${defaults}`,
      `frontend api\nbind 127.0.0.1:${port} ${bind.replace('PEM', pem)}`,
      `${front}\ndefault_backend masters`,
      `backend masters\n${back}`,
      `server one 127.0.0.1:${api} inter 60s ${server}\n`,
    ].join('\n')

export const nginx =
  ({ top = '', listen = '', server = '' }) =>
  ({ port, api, pem }) =>
    `stream {
      ssl_certificate ${pem}; ssl_certificate_key ${pem}; ${top}
      upstream masters { server 127.0.0.1:${api}; }
      server { listen 127.0.0.1:${port} ${listen}; proxy_pass masters; ${server} }
    }`

const nginxHttp =
  (listen) =>
  ({ port, api, pem }) =>
    `http {
      ssl_certificate ${pem}; ssl_certificate_key ${pem};
      server {
        listen 127.0.0.1:${port} ${listen};
        location / { proxy_pass https://127.0.0.1:${api}; }
      }
    }`

const checked = (back, server = TLS_CHECK, defaults = '') => haproxy({ defaults, back, server })
const SHORT = 'timeout client 4s\ntimeout server 4s'

/** By what happens to a client with a certificate. */
export const HAPROXY = {
  works: {
    'no timeouts and no check': haproxy({}),
    'a TCP check': checked('option tcp-check', 'check'),
    'a handshake as the check': checked('', TLS_CHECK),
    'GET /readyz': checked(READYZ),
    'GET /readyz from the defaults': checked('', TLS_CHECK, READYZ),
    'a query on /livez': checked('option httpchk GET /livez?verbose\nhttp-check expect string ok'),
    'check-ssl from default-server': checked(
      `${READYZ}\ndefault-server check-ssl verify none`,
      'check',
    ),
    'http-check rules': checked(
      'option httpchk\nhttp-check connect ssl\nhttp-check send meth GET uri /healthz',
      'check verify none',
    ),
    'ssl-hello-chk after httpchk': checked(`${READYZ}\noption ssl-hello-chk`, 'check'),
    'a plain check that expects 400': checked(`${READYZ}\nhttp-check expect status 400`, 'check'),
    'a bare check that accepts 403': checked('option httpchk\nhttp-check expect status 200,403'),
    'HTTP/1.1 with a host': checked(`${READYZ} HTTP/1.1\nhttp-check send hdr Host api`),
    'mode tcp on both sides': haproxy({
      defaults: 'mode http',
      front: 'mode tcp',
      back: 'mode tcp',
    }),
    'send-proxy turned off again': haproxy({
      back: 'default-server send-proxy',
      server: 'no-send-proxy',
    }),
    'a long tunnel timeout over short ones': haproxy({
      defaults: SHORT,
      back: 'timeout tunnel 1h',
    }),
    'a server timeout in the frontend': haproxy({ front: 'timeout server 4s' }),
    'a new defaults section': haproxy({ defaults: `${SHORT}\ndefaults\ntimeout connect 30s` }),
    'timeouts of 0': haproxy({ defaults: 'timeout client 0\ntimeout server 0' }),
  },
  'lost identity': {
    'ssl at layer 7': haproxy({
      defaults: 'mode http',
      bind: 'ssl crt PEM',
      server: 'ssl verify none',
    }),
    'ssl at layer 4': haproxy({ bind: 'ssl crt PEM', server: 'ssl verify none' }),
  },
  'failed handshake': {
    'mode http': haproxy({ defaults: 'mode http' }),
    'a backend that inherits mode http': haproxy({ defaults: 'mode http', front: 'mode tcp' }),
    'ssl towards the server only': haproxy({ server: 'ssl verify none' }),
    'send-proxy under a green check': haproxy({ server: 'check send-proxy' }),
    'send-proxy-v2 from the defaults': haproxy({ defaults: 'default-server send-proxy-v2' }),
  },
  'all backends down': {
    'httpchk without TLS': checked(READYZ, 'check'),
    'httpchk after ssl-hello-chk': checked(`option ssl-hello-chk\n${READYZ}`, 'check'),
    'a bare httpchk': checked('option httpchk'),
    'a path without a method': checked('option httpchk /readyz'),
    HEAD: checked('option httpchk HEAD /readyz'),
    'a path that needs credentials': checked('option httpchk GET /'),
    'one part of /readyz': checked('option httpchk GET /readyz/etcd'),
    'a body in the wrong case': checked(`${READYZ}\nhttp-check expect string OK`),
    'check-send-proxy': checked(READYZ, `${TLS_CHECK} check-send-proxy`),
    'a status that never comes': checked(`${READYZ}\nhttp-check expect status 204`),
    'a connect rule without ssl': checked(`${READYZ}\nhttp-check connect`),
    'HTTP/1.1 without a host': checked(`${READYZ} HTTP/1.1`),
    'HTTP/1.1 from a send rule': checked(
      'option httpchk\nhttp-check send meth GET uri /readyz ver HTTP/1.1',
    ),
    'ssl-hello-chk with check-ssl': checked('option ssl-hello-chk'),
  },
  'cut watch': {
    'short timeouts': haproxy({ defaults: SHORT }),
    'a short client timeout, in milliseconds': haproxy({
      defaults: 'timeout client 4000\ntimeout server 1h',
    }),
    'a short tunnel timeout over long ones': haproxy({
      defaults: 'timeout client 1h\ntimeout server 1h',
      back: 'timeout tunnel 4s',
    }),
    'a tunnel timeout in the frontend': haproxy({ defaults: SHORT, front: 'timeout tunnel 1h' }),
    'TCP keep-alives': haproxy({ defaults: `${SHORT}\noption tcpka` }),
  },
}

export const NGINX = {
  works: {
    'a plain stream': nginx({}),
    'a long timeout over a short one': nginx({
      top: 'proxy_timeout 4s;',
      server: 'proxy_timeout 1h30m;',
    }),
    'a bare number, which is seconds': nginx({ server: 'proxy_timeout 4000;' }),
    'proxy_protocol turned off again': nginx({
      top: 'proxy_protocol on;',
      server: 'proxy_protocol off;',
    }),
    ssl_preread: nginx({ server: 'ssl_preread on;' }),
  },
  'lost identity': {
    'ssl in a stream': nginx({ listen: 'ssl', server: 'proxy_ssl on;' }),
    'ssl in http': nginxHttp('ssl'),
  },
  'failed handshake': {
    'proxy_ssl alone': nginx({ server: 'proxy_ssl on;' }),
    proxy_protocol: nginx({ server: 'proxy_protocol on;' }),
    'http without ssl': nginxHttp(''),
  },
  'cut watch': {
    'a short timeout': nginx({ server: 'proxy_timeout 4s;' }),
    'an inherited timeout': nginx({ top: 'proxy_timeout 4;' }),
  },
}
