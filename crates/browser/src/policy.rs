//! Which addresses a browser that we start may open.

use stylescope_project::{Code, Diagnostic, ReadErrorKind, View};
use url::{Host, Url};

use crate::error::Error;

/// Loopback addresses, the files that the view may read, and the hosts that the user names.
#[derive(Debug, Clone)]
pub(crate) struct Policy<'a> {
    view: &'a View,
    /// Each with the only port that it allows, if it names one.
    hosts: Vec<(Host, Option<u16>)>,
}

impl<'a> Policy<'a> {
    pub(crate) fn new(view: &'a View, hosts: &[String]) -> Result<Self, Error> {
        let parse = |text: &String| {
            let (host, port) = match text.rsplit_once(':').map(|(host, port)| (host, port.parse()))
            {
                Some((host, Ok(port))) => (host, Some(port)),
                _ => (text.as_str(), None),
            };
            let is_plain = host.chars().all(|c| c.is_alphanumeric() || "-._[]:".contains(c));
            let message = format!(
                "`--allow-host {text}` names no host. Write it as `example.com` or `example.com:8080`."
            );
            let host = Host::parse(host).ok().filter(|_| is_plain);
            Ok((host.ok_or_else(|| Diagnostic::of(Code::InvalidArgument, message))?, port))
        };
        Ok(Self { view, hosts: hosts.iter().map(parse).collect::<Result<_, Error>>()? })
    }

    /// Whether the page, a redirect or a resource at `url` may be requested.
    pub(crate) fn check(&self, url: &Url) -> Result<(), Error> {
        let bad = |cause: &str| Error::BadUrl { url: url.to_string(), cause: cause.to_owned() };
        match (url.scheme(), url.host()) {
            ("file", None) => {
                let path = url.to_file_path().map_err(|()| bad("it names no file"))?;
                match self.view.read(path) {
                    Err(error) if error.kind != ReadErrorKind::TooLarge => {
                        Err(Diagnostic::from(error).into())
                    }
                    _ => Ok(()),
                }
            }
            ("http" | "https", Some(host)) => {
                let is_named = |(named, port): &(Host, Option<u16>)| {
                    *named == host
                        && port.is_none_or(|port| url.port_or_known_default() == Some(port))
                };
                if is_loopback(&host) || self.hosts.iter().any(is_named) {
                    return Ok(());
                }
                Err(Error::HostNotAllowed { url: url.to_string(), host: host.to_string() })
            }
            _ => Err(bad("only `http:`, `https:` and local `file:` addresses are opened")),
        }
    }

    /// The switches that keep connections that are no requests, such as web sockets, to the same hosts.
    pub(crate) fn chromium_flags(&self, page: &Url) -> Vec<String> {
        let named = self.hosts.iter().map(|(host, _)| host.to_string());
        let local =
            ["localhost", "*.localhost", "127.0.0.1", "::1"].into_iter().chain(page.host_str());
        let excluded = named.chain(local.map(str::to_owned));
        let rules: Vec<_> =
            excluded.map(|host| format!("EXCLUDE {}", host.trim_matches(['[', ']']))).collect();
        let mut switches = vec![
            format!("--host-resolver-rules=MAP * ~NOTFOUND, {}", rules.join(", ")),
            "--webrtc-ip-handling-policy=disable_non_proxied_udp".to_owned(),
        ];
        if self.hosts.is_empty() {
            switches.push("--no-proxy-server".to_owned());
        }
        switches
    }
}

fn is_loopback(host: &Host<&str>) -> bool {
    match host {
        // Chromium resolves these itself, never by DNS.
        Host::Domain(name) => *name == "localhost" || name.ends_with(".localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

#[cfg(test)]
mod tests {
    use stylescope_project::MemoryFiles;

    use super::*;

    #[test]
    fn only_loopback_and_named_hosts_pass() {
        let view = View::from(MemoryFiles::default());
        let policy = Policy::new(&view, &["Shop.test".into(), "cdn.test:8080".into()]).unwrap();
        for (url, passes) in [
            ("http://localhost:5173/a", true),
            ("https://app.localhost/", true),
            ("http://127.1/", true),
            ("http://[::1]:3000/", true),
            ("https://shop.test/", true),
            ("http://cdn.test:8080/", true),
            ("http://cdn.test/", false),
            ("http://www.shop.test/", false),
            ("http://localhost.other.test/", false),
            ("http://localhost@other.test/", false),
            ("file://other.test/share/a.html", false),
            ("javascript:1", false),
            ("data:text/html,a", false),
            ("chrome://version", false),
        ] {
            assert_eq!(policy.check(&Url::parse(url).unwrap()).is_ok(), passes, "{url}");
        }
    }

    #[test]
    fn a_pattern_or_a_url_is_no_host() {
        let view = View::from(MemoryFiles::default());
        for host in ["*", "a.test, MAP b", "https://a.test/", ""] {
            assert!(Policy::new(&view, &[host.into()]).is_err(), "{host}");
        }
    }
}
