//! A reason in English.

use reelgraph_api::{Connection, FilmName, Interest, Reason, Source};

use crate::catalogue::PERSON;

pub fn describe(reason: &Reason) -> String {
    let (Some(FilmName { title, .. }), Some(interest)) = (&reason.liked, reason.interest) else {
        return match reason.source {
            Source::Popular => "Popular in this store",
            Source::Catalogue => "From the catalogue",
            _ => "Picked for your taste",
        }
        .to_owned();
    };
    let did = match interest {
        Interest::Liked => "liked",
        Interest::Bought => "bought",
        Interest::Wishlisted => "wishlisted",
    };
    let Some(Connection { relation, node, .. }) = &reason.connection else {
        return match (reason.source, interest) {
            (Source::Shoppers, Interest::Liked) => {
                format!("Shoppers who liked {title} also liked this")
            }
            (Source::Shoppers, _) => {
                format!("You {did} {title}, and others who chose it also chose this")
            }
            _ => format!("Because you {did} {title}"),
        };
    };
    let name = &node.name;
    let link = match relation.as_str() {
        "director" => format!("also directed by {name}"),
        "writer" => format!("also written by {name}"),
        "actor" => format!("which also stars {name}"),
        "composer" => format!("also scored by {name}"),
        "has_studio" => format!("also from {name}"),
        _ if node.kind == PERSON => format!("which {name} also worked on"),
        _ => format!("also filed under {name}"),
    };
    let news = if reason.source == Source::New { "Not rated yet. " } else { "" };
    format!("{news}You {did} {title}, {link}")
}
