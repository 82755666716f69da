//! Full TLS 1.3 handshakes a second, with ML-DSA from lattisig and from aws-lc-rs. All else is the
//! same provider. Both ends run on one thread, in memory.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use lattisig_tls::{Pki, SETS, handshake};
use rustix::time::{ClockId, clock_gettime};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::{ClientConfig, HandshakeKind, NamedGroup, ServerConfig};

const BATCH: u32 = 20;
const ROUNDS: usize = 51;

/// Of this thread, so that waiting for a busy core does not count.
fn cpu_time() -> Result<Duration> {
    Ok(clock_gettime(ClockId::ThreadCPUTime).try_into()?)
}

struct Contender {
    client: Arc<ClientConfig>,
    server: Arc<ServerConfig>,
    rates: Vec<f64>,
}

impl Contender {
    fn new(pki: &Pki, provider: CryptoProvider, mutual: bool) -> Result<Self> {
        let provider = Arc::new(provider);
        let client = pki.client(&provider, pki.identity("client", &provider)?)?.into();
        let server = pki.server(&provider, pki.identity("server", &provider)?, mutual)?.into();
        Ok(Self { client, server, rates: Vec::new() })
    }

    fn time_a_batch(&mut self) -> Result<()> {
        let start = cpu_time()?;
        for _ in 0..BATCH {
            let client = handshake(&self.client, &self.server)?;
            let group = client.negotiated_key_exchange_group().map(|group| group.name());
            ensure!(client.handshake_kind() == Some(HandshakeKind::Full) && group == Some(NamedGroup::X25519MLKEM768));
        }
        self.rates.push(f64::from(BATCH) / (cpu_time()? - start).as_secs_f64());
        Ok(())
    }

    fn median(mut self) -> f64 {
        *self.rates.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
    }
}

fn main() -> Result<()> {
    let base = CryptoProvider { kx_groups: vec![aws_lc_rs::kx_group::X25519MLKEM768], ..aws_lc_rs::default_provider() };
    println!("| set | certificates | lattisig | aws-lc-rs | ratio |\n|---|---|--:|--:|--:|");
    for set in SETS {
        let pki = Pki::new(set)?;
        for (mutual, who) in [(false, "server"), (true, "both")] {
            let ours = Contender::new(&pki, lattisig_rustls::with_ml_dsa(base.clone()), mutual)?;
            let mut both = [ours, Contender::new(&pki, base.clone(), mutual)?];
            for round in 0..ROUNDS {
                // They take turns at going first.
                both[round % 2].time_a_batch()?;
                both[1 - round % 2].time_a_batch()?;
            }
            let [ours, theirs] = both.map(Contender::median);
            println!("| {set} | {who} | {ours:.0} | {theirs:.0} | {:.2}× |", ours / theirs);
        }
    }
    Ok(())
}
