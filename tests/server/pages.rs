//! The HTML that the server sends, before any script runs.

use crate::harness::Workspace;

#[test]
fn pages_have_real_titles_tags_and_statuses() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (visitor, shopper) = (server.visitor(), server.shopper("first"));
    let film = visitor.page("/films/ml1");
    for part in [
        "<title>The Trail 1 (1941) · Reelgraph</title>",
        "content=\"A rider comes to town.\"",
        "og:title",
        "Second Lead",
    ] {
        assert!(film.text.contains(part), "{part}");
    }
    let policy = film.header("content-security-policy");
    assert!(
        policy.starts_with("default-src 'none'")
            && !policy.contains("unsafe-inline")
            && !policy.contains("'unsafe-eval'")
    );

    for (path, status) in [
        ("/", 200),
        ("/films?genre=Western", 200),
        ("/search?q=100%25ff%ff", 200),
        ("/films/ml999", 404),
        ("/films/%25ff%ff", 404),
        ("/person/nobody", 404),
        ("/no/such/page", 404),
        ("/films?cursor=bogus", 422),
        ("/films?decade=x", 422),
        ("/admin", 403),
    ] {
        assert_eq!(shopper.page(path).status, status, "{path}");
    }
    let private = visitor.page("/ratings?cursor=p2");
    assert_eq!(
        (private.status, private.header("location")),
        (303, "/sign-in?next=%2Fratings%3Fcursor%3Dp2")
    );
    for (next, location) in [
        ("/ratings", "/ratings"),
        ("//other.example", "/"),
        ("/%5Cother.example", "/"),
        ("/%09/other.example", "/"),
    ] {
        assert_eq!(shopper.page(&format!("/sign-in?next={next}")).header("location"), location);
    }
    assert!(
        visitor
            .with("accept-language", "fr, zh-CN;q=0.8")
            .page("/films")
            .text
            .contains("<title>全部电影")
    );
}

#[test]
fn the_catalogues_text_stays_text() {
    let workspace = Workspace::new();
    let text = "</title></script><img src=x onerror=f()>";
    workspace.write(
        "films/movies.csv",
        format!("movieId,title,genres,director,summary\n1,{text}.,{text}.,{text}.,{text}.\n"),
    );
    workspace.succeed("import --data data films");
    let server = workspace.serve("");
    for path in
        ["/", "/films", "/films/ml1", "/search?q=%3Cimg%20src=x", "/api/v1/films/ml1/poster"]
    {
        let page = server.visitor().page(path).text.to_lowercase();
        assert!(page.contains("&lt;img") && !page.contains("<img src=x"), "{path}");
        assert!(!page.contains("&amp;lt;"), "{path} is escaped twice");
    }
}
