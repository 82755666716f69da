//! Each command, small and seeded, through its arguments and its JSON. No test looks at a time.

use crate::Cli;
use anyhow::Result;
use clap::Parser;
use serde_json::Value;

fn run(line: &str) -> Result<String> {
    Cli::try_parse_from(["lab"].into_iter().chain(line.split(' ')))?.run()
}

fn json(line: &str) -> Value {
    serde_json::from_str(&run(&format!("{line} --json")).unwrap()).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// Allows three standard errors.
#[track_caller]
fn assert_holds(interval: &Value, expected: &Value) {
    assert_near(&interval["value"], number(expected), 1.53 * number(&interval["margin"]));
}

#[test]
fn estimates_match_table_1_of_round_2() {
    // Block size, classical bits and quantum bits for SIS and for LWE; then attempts.
    let table = [
        ("Dilithium1-R2", [235, 68, 62], [200, 58, 53], 4.3),
        // The table has 5.9 attempts here, against the specification's own formula.
        ("Dilithium2-R2", [355, 103, 94], [340, 100, 91], 5.74),
        ("Dilithium3-R2", [475, 138, 125], [485, 141, 128], 6.6),
        ("Dilithium4-R2", [605, 176, 160], [595, 174, 158], 4.3),
    ];
    for (name, sis, lwe, attempts) in table {
        let estimate = json(&format!("estimate {name}"));
        for (attack, [block, classical, quantum]) in [("sis", sis), ("lwe_primal", lwe), ("lwe_dual", lwe)] {
            assert_near(&estimate[attack]["block_size"], block.into(), 5.0);
            assert_near(&estimate[attack]["classical_bits"], classical.into(), 2.0);
            assert_near(&estimate[attack]["quantum_bits"], quantum.into(), 2.0);
        }
        assert_near(&estimate["sis_block_size"], sis[0].into(), 2.0);
        assert_near(&estimate["lwe_primal_block_size"], lwe[0].into(), 5.0);
        assert_near(&estimate["attempts_by_equation_5"], attempts, 0.05);
    }
}

#[test]
fn estimates_match_the_skcn_paper() {
    let estimate = json("estimate skcn");
    assert_near(&estimate["lwe_primal"]["quantum_bits"], 128.0, 2.0);
    assert_near(&estimate["sis"]["quantum_bits"], 125.0, 2.0);
    assert_near(&estimate["attempts"], 5.67, 0.005);
    let sizes = ["public_key_bytes", "private_key_bytes", "signature_bytes"];
    assert_eq!(sizes.map(|size| &estimate[size]), [1312, 3056, 2573]);
}

#[test]
fn names_and_sizes_are_those_of_the_library() {
    let sets: Vec<_> = lattisig::Algorithm::all().filter(|algorithm| !algorithm.is_composite()).collect();
    assert_eq!(sets.len(), json("estimate").as_array().unwrap().len());
    for set in sets {
        let name = set.name();
        for spelling in [name.into(), name.to_lowercase().replace('-', ""), name.replace('-', "_")] {
            assert_eq!(spelling.parse(), Ok(set));
            let estimate = json(&format!("estimate {spelling}"));
            assert_eq!(estimate["set"], name);
            assert_eq!(estimate["public_key_bytes"], *set.public_key_len().end());
            assert_eq!(estimate["signature_bytes"], *set.signature_len().end());
        }
    }
}

#[test]
fn the_table_of_schemes_has_the_estimates() {
    let page = include_str!("../../../docs/schemes.md").replace("**", "");
    let table = page.lines().skip_while(|line| !line.starts_with("| type |")).take_while(|line| line.starts_with('|'));
    let rows: Vec<Vec<&str>> = table.skip(2).map(|row| row.split('|').map(str::trim).collect()).collect();
    assert_eq!(rows.len(), lattisig_reference::SETS.iter().filter(|set| !set.aes).count());
    for row in rows {
        let estimate = json(&format!("estimate {}", row[2]));
        let sizes = ["public_key_bytes", "private_key_bytes", "signature_bytes"].map(|size| estimate[size].to_string());
        assert_eq!(row[3..6], sizes, "{}", row[2]);
        let [classical, quantum] = ["classical_bits", "quantum_bits"].map(|bits| {
            let costs = ["lwe_primal", "lwe_dual", "sis"].map(|attack| number(&estimate[attack][bits]));
            costs.into_iter().fold(f64::INFINITY, f64::min)
        });
        assert_eq!(row[6], format!("{classical:.1} / {quantum:.1}"), "{}", row[2]);
    }
}

#[test]
fn flags_describe_a_set_as_its_name_does() {
    let mut custom =
        json("estimate Dilithium3-R3 --k 4 --l 4 --eta 2 --tau 39 --gamma1 131072 --gamma2 95232 --omega 80");
    custom["set"] = "Dilithium2-R3".into();
    assert_eq!(custom, json("estimate Dilithium2-R3"));
}

#[test]
fn estimates_say_when_an_attack_is_free_or_out_of_reach() {
    assert_eq!(json("estimate --d 22")["sis"]["quantum_bits"], 0.0);
    assert!(json("estimate --k 1 --l 16 --eta 255")["lwe_primal_block_size"].is_null());
}

#[test]
fn bad_arguments_are_refused_with_the_cause() {
    for (line, cause) in [
        ("estimate Dilithium2", "Dilithium2-R3"),
        ("estimate --beta 300000", "below γ2"),
        ("estimate --q 7681", "half of q"),
        ("estimate --d 23", "2^23"),
        ("estimate skcn --gamma2 1000", "eight buckets"),
        ("attempts --signatures 0", "from 600"),
        ("sampling --p 1.5", "from 0 to 1"),
        ("leakage --sigma NaN", "from 0.1"),
        ("leakage --keys 0", "from 1"),
        ("plot Cargo.toml Cargo.toml", "not the output of `sampling --json`"),
    ] {
        let error = run(line).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn attempts_follow_the_formula() {
    let report = json("attempts ML-DSA-44 Dilithium1-AES-R2 SKCN --signatures 600");
    for row in [0, 1, 2].map(|i| &report[i]) {
        let classes = [0, 1, 2, 3, 4].map(|i| &row["distribution"][i][1]);
        let (z, r0) = (&row["shares"][0], &row["shares"][1]);
        for figure in [&row["attempts"], &row["fail_z"], &row["fail_r0"], z, r0].into_iter().chain(classes) {
            assert_holds(&figure["measured"], &figure["formula"]);
        }
    }
}

#[test]
fn early_evaluation_changes_no_signature() {
    // The command fails if the two ways differ in a byte.
    let timed = json("early-eval Dilithium1-R2 --signatures 600 --baseline pseudocode");
    assert_holds(&timed["rows"][0]["attempts"], &timed["rows"][0]["attempts_by_formula"]);
}

#[test]
fn the_formula_gives_the_attempts_that_thinning_should_save() {
    let formula = json("leakage --p 1,0.5,0.25,0 --keys 1 --limit 1000");
    for (i, attempts) in [6.6, 5.1, 4.5, 3.9].into_iter().enumerate() {
        assert_near(&formula["rows"][i]["percent_attempts_saved"], 100.0 * (1.0 - attempts / 6.6), 0.7);
    }
}

#[test]
fn the_simulation_agrees_with_real_signatures() {
    let row = &json("shortcut ML-DSA-44 --p 0 --signatures 4000")[0];
    for figure in ["edges_per_signature", "mean_depth", "mean_shift"] {
        assert_holds(&row["real"][figure], &row["simulated"][figure]["value"]);
    }
    let shift = &row["real"]["mean_shift"];
    assert!(number(&shift["value"]) > 2.0 * number(&shift["margin"]), "{shift}");
}

#[test]
fn a_thinned_mask_gives_away_the_key_and_the_standard_one_nothing() {
    let report = json("leakage ML-DSA-44 --p 1,0 --keys 3 --limit 2e6");
    let (control, thinned) = (&report["rows"][0], &report["rows"][1]);
    assert!(control["detected"]["low"].is_null() && control["recovered"]["low"].is_null());
    let last = report["checkpoints"].as_array().unwrap().len() - 1;
    assert_near(&control["right"][last]["median"], 1024.0 / 5.0, 30.0);

    let predicted = number(&thinned["predicted_detection"]);
    assert_near(&thinned["detected"]["median"], predicted, predicted / 2.0);
    assert_near(&thinned["recovered"]["high"], 1.3e6, 0.5e6);
    assert_eq!(thinned["right"][last]["low"], 1024);
}

#[test]
fn a_seed_decides_the_result_on_any_number_of_cores() {
    let on = |cores: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        let line = format!("leakage Dilithium1-R2 --p 0 --real --keys 1 --limit 1000 --seed {seed}");
        pool.install(|| run(&line).unwrap())
    };
    let result = on(1, 1);
    assert_eq!(result, on(3, 1));
    assert_ne!(result, on(3, 2));
}

#[test]
fn a_sweep_is_measured_and_plotted() {
    let sampling = json("sampling --p 0 --sigma 100 --signatures 600");
    for row in [0, 1, 2].map(|i| &sampling["rows"][i]) {
        assert_holds(&row["attempts"], &row["attempts_by_formula"]);
    }
    let leakage = json("leakage --p 0 --sigma 100 --keys 1 --limit 1e5");

    let folder = std::env::temp_dir().join(format!("lattisig-lab-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let [first, second] = [("sampling", sampling), ("leakage", leakage)].map(|(name, report)| {
        std::fs::write(folder.join(name), report.to_string()).unwrap();
        folder.join(name)
    });
    let arguments = ["lab".into(), "plot".into(), first, second.clone(), "--out".into(), folder.clone()];
    let written = Cli::parse_from(&arguments).run().unwrap();
    assert_eq!(written.lines().count(), 2);
    for path in written.lines() {
        assert!(std::fs::read_to_string(path).unwrap().contains("σ = 100"), "{path}");
    }

    let damaged = std::fs::read_to_string(&second).unwrap().replace("[1000,", "[0,");
    std::fs::write(second, damaged).unwrap();
    assert!(Cli::parse_from(&arguments).run().unwrap_err().to_string().contains("do not fit together"));
    std::fs::remove_dir_all(folder).unwrap();
}
