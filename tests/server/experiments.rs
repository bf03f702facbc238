//! `rank`, `score` and `evaluate`.

use std::collections::HashSet;

use crate::{
    fixture::{self, is_western},
    harness::Workspace,
};

/// Item 60 has no link to the graph.
fn dataset(labelled: bool) -> Workspace {
    let workspace = Workspace::new();
    let column = if labelled { "label" } else { "rating" };
    let value = |stars| if labelled { u32::from(stars >= 4) } else { stars };
    let rows = fixture::ratings(200)
        .map(|(user, item, stars)| format!("u{user}\t{item}\t{}\n", value(stars)));
    workspace.write(
        "set/a.inter",
        format!("user_id:token\titem_id:token\t{column}:float\n{}", rows.collect::<String>()),
    );
    let links: String = (1..60).map(|item| format!("{item}\te{item}\n")).collect();
    workspace.write("set/a.link", format!("item_id:token\tentity_id:token\n{links}"));
    let facts: String =
        (1..60).map(|item| format!("e{item}\tgenre\t{}\n", is_western(item))).collect();
    workspace
        .write("set/a.kg", format!("head_id:token\trelation_id:token\ttail_id:token\n{facts}"));
    workspace
}

fn rows(workspace: &Workspace) -> Vec<(String, String, f64)> {
    let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [user, item, score] => (user.to_owned(), item.to_owned(), score.parse().unwrap()),
        _ => panic!("{line}"),
    };
    workspace.read("out.tsv").lines().map(row).collect()
}

#[test]
fn rank_writes_each_users_best_unrated_candidates() {
    let workspace = dataset(false);
    workspace
        .write("candidates.txt", (11..=61).map(|item| format!("{item}\r\n")).collect::<String>());
    let rated: HashSet<_> = fixture::ratings(200).map(|(user, item, _)| (user, item)).collect();
    for (model, suited) in [("ripplenet", 0.85..=1.0), ("popularity", 0.0..=0.6)] {
        workspace.succeed(&format!("rank set --model {model} --device cpu --top 3 --candidates candidates.txt --out out.tsv"));
        let picks: Vec<(u32, u32)> = rows(&workspace)
            .iter()
            .map(|(user, item, _)| (user[1..].parse().unwrap(), item.parse().unwrap()))
            .collect();
        assert_eq!(picks.len(), 600);
        assert!(picks.iter().all(|pick| pick.1 >= 11 && !rated.contains(pick)));
        let share =
            picks.iter().filter(|&&(user, item)| is_western(item) == (user % 2 == 1)).count()
                as f64
                / 600.0;
        assert!(suited.contains(&share), "{model}: {share}");
    }
}

#[test]
fn score_gives_probabilities_or_stars_whatever_else_is_asked() {
    for (labelled, range) in [(true, 0.0..=1.0), (false, 2.0..=5.0)] {
        let workspace = dataset(labelled);
        let score = |pairs: &str| {
            workspace.write("pairs.tsv", pairs);
            workspace.succeed("score set --model ripplenet --device cpu --set epochs=3 --pairs pairs.tsv --out out.tsv");
            rows(&workspace)
        };
        let all = score("u1\t5\nu1\t45\nu2\t60\nstranger\t5\nu1\tunheard-of\nu2\t5\n");
        assert_eq!((all.len(), &*all[3].0, &*all[4].1), (6, "stranger", "unheard-of"));
        assert!(all.iter().all(|(_, _, score)| range.contains(score)));
        assert!(all[0].2 > all[1].2 && all[2].2 > all[5].2, "{all:?}");
        assert!((score("u1\t45\n")[0].2 - all[1].2).abs() < 1e-5);
    }
}

#[test]
fn a_failed_run_names_the_cause_and_keeps_the_last_result() {
    let workspace = dataset(false);
    workspace.write("out.tsv", "earlier");
    workspace.write("pairs.tsv", "u1\t5\nu1 5\n");
    workspace.fail("rank nowhere --out out.tsv", "nowhere: cannot open this folder");
    workspace.fail("rank set --out nowhere/out.tsv", "cannot write nowhere/out.tsv");
    workspace.fail("rank set --out out.tsv --set epoks=1", "unknown field `epoks`");
    workspace.fail("rank set --out out.tsv --model oracle", "possible values: default, ripplenet");
    workspace
        .fail("score set --out out.tsv --pairs pairs.tsv", "pairs.tsv, line 2: item_id is missing");
    assert_eq!(workspace.read("out.tsv"), "earlier");
}

#[test]
fn evaluate_prints_the_mean_and_spread_as_a_table_and_as_json() {
    let workspace = dataset(false);
    workspace.write("settings.toml", "[ease]\nridge = 20.0\n");
    let table = workspace.succeed(
        "evaluate set --model ease popularity --seeds 2 --settings settings.toml --out out.json",
    );
    let outcomes: serde_json::Value = serde_json::from_str(&workspace.read("out.json")).unwrap();
    let protocols = crate::harness::column(&outcomes, "/protocol");
    assert_eq!(
        protocols,
        [
            "ctr", "ctr", "rating", "rating", "random", "random", "cold", "cold", "sparse",
            "sparse", "boutique", "boutique"
        ]
    );
    let [ease, popularity] = [4, 5].map(|place| &outcomes[place]["measures"][0]);
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(ease["name"] == "NDCG@10" && number(&ease["mean"]) > 2.0 * number(&popularity["mean"]));
    assert!(
        (number(&ease["mean"]) * 2.0 - number(&ease["values"][0]) - number(&ease["values"][1]))
            .abs()
            < 1e-9
    );
    assert!(
        table.contains(&format!("{:.4} ± {:.4}", number(&ease["mean"]), number(&ease["spread"]))),
        "{table}"
    );
    workspace.fail("evaluate set --protocol next", "needs timestamps");
    workspace.fail("evaluate set --protocol cold --model graph-knn --graph none", "needs a graph");
}
