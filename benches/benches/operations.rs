//! `cargo bench`. A benchmark is named `SET/BACKEND/OPERATION`.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use lattisig_benches::{Operation, SETS};
use lattisig_core::Backend;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(30)
        .nresamples(10_000)
        .configure_from_args();

    for set in SETS {
        for backend in Backend::available() {
            // Made only if the filter lets one of its benchmarks run.
            let workload = LazyLock::new(|| (set.workload)(backend));
            let mut group = criterion.benchmark_group(format!("{}/{backend}", set.name));
            for (operation, name) in Operation::ALL {
                let mut numbers = 0..;
                group.throughput(Throughput::Elements(operation.items() as u64));
                group.bench_function(name, |bencher| {
                    let workload = &*workload;
                    bencher.iter(|| numbers.next().map(|number| workload(operation, number)));
                });
                let ran = numbers.start > 0;
                if ran && matches!(operation, Operation::Sign | Operation::PreparedSign) {
                    print_spread(|number| workload(operation, number));
                }
            }
            group.finish();
        }
    }
    criterion.final_summary();
}

/// Criterion estimates the mean. One signature's time varies far more than that, with its attempts.
fn print_spread(sign: impl Fn(usize)) {
    const MESSAGES: usize = 1000;
    let time = |number| {
        let start = Instant::now();
        sign(number);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..MESSAGES).map(time).collect();
    times.sort();
    let [least, median, p90, p99] = [0, 50, 90, 99].map(|percent| times[MESSAGES * percent / 100]);
    println!("{:24}spread: least {least:.1?}, median {median:.1?}, 90% {p90:.1?}, 99% {p99:.1?}\n", "");
}
