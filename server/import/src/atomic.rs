//! RecBole atomic files, for `rank` and `score`.

use std::path::Path;

use indexmap::IndexSet;
use reelgraph_recommend::{Feedback, Graph, Interaction, Item, Scale, Triple};

use crate::{
    Error,
    catalogue::Images,
    cells::number,
    folder::{Entry, Folder},
    picture,
    table::{Layout, Table},
    text::TextFile,
};

/// As RecBole's data sets name the column.
const ITEM_IDS: [&str; 7] =
    ["item_id", "business_id", "movie_id", "artist_id", "book_id", "product_id", "venue_id"];

/// The files' own ids, numbered in order of appearance.
#[derive(Default)]
pub struct Ids(IndexSet<String>);

impl Ids {
    fn add(&mut self, id: &str) -> usize {
        self.find(id).unwrap_or_else(|| self.0.insert_full(id.to_owned()).0)
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.0.get_index_of(id)
    }

    pub fn name(&self, number: usize) -> &str {
        &self.0[number]
    }
}

pub struct Dataset {
    pub users: Ids,
    /// `feedback` and `graph` have one item more, which stands for any that the files never
    /// mention. So the pairs that are asked about cannot change what is trained.
    pub items: Ids,
    pub feedback: Feedback,
    pub graph: Graph,
    /// The names of the graph's relations.
    pub relations: Vec<String>,
    /// By item. It may stop short of the last.
    pub summaries: Vec<String>,
    pub friends: Vec<(u32, u32)>,
    /// What was noticed about the files.
    pub notes: Vec<String>,
    folder: Folder,
    rating_scale: u8,
    /// The items to rank.
    pub candidates: Vec<Item>,
}

/// A user and item to score, with the ids as they were written.
pub struct Pair {
    pub user_id: String,
    pub item_id: String,
    /// Past the last user for one who is not known.
    pub user: usize,
    pub item: Item,
}

impl Dataset {
    /// `candidates` has one item id a line. Without it every item is a candidate.
    pub fn read(folder: &Path, candidates: Option<&Path>, rating_scale: u8) -> Result<Self, Error> {
        let folder = Folder::open(folder)?;
        let find =
            |ending: &str| folder.find(|name| name.ends_with(ending))?.map(Entry::text).transpose();
        let (mut users, mut items) = (Ids::default(), Ids::default());

        let inter = find(".inter")?
            .ok_or_else(|| Error::in_file(&folder.name, "there is no .inter file"))?;
        let Interactions { scale, histories, note } =
            read_interactions(&inter, rating_scale, |user, item| {
                Some((users.add(user), items.add(item)))
            })?;
        if histories.is_empty() {
            return Err(Error::in_file(&inter.name, "there are no interactions in this file"));
        }
        let mut links = Vec::new();
        if let Some(file) = find(".link")? {
            each_row(&file, Layout::Atomic, ["item_id", "entity_id"], |[item, entity]| {
                links.push((entity.to_owned(), items.add(item) as Item));
            })?;
        }
        let mut summaries = Vec::new();
        if let Some(file) = find(".item")? {
            let table = Table::new(&file, Layout::Atomic, &ITEM_IDS)?;
            let (id, summary) = (table.one_of(&ITEM_IDS)?, table.optional("summary")?);
            table.each_row(|row| {
                let item = items.add(row.text(id)?);
                summaries.resize(summaries.len().max(item + 1), String::new());
                summaries[item] = row.optional(summary).unwrap_or_default().to_owned();
                Ok(())
            })?;
        }
        let mut friends = Vec::new();
        if let Some(file) = find(".net")? {
            each_row(&file, Layout::Atomic, ["source_id", "target_id"], |pair| {
                let [source, target] = pair.map(|user| users.find(user).map(|user| user as u32));
                friends.extend(source.zip(target));
            })?;
        }
        let candidates = match candidates {
            None => (0..items.0.len() as Item).collect(),
            Some(path) => {
                let mut listed = IndexSet::new();
                let layout = Layout::Bare("\t", &["item_id"]);
                each_row(&TextFile::open(path)?, layout, ["item_id"], |[item]| {
                    _ = listed.insert(items.add(item) as Item)
                })?;
                listed.into_iter().collect()
            }
        };

        let item_count = items.0.len() + 1;
        let (graph, relations) = read_graph(find(".kg")?, item_count, links)?;
        Ok(Self {
            users,
            items,
            feedback: Feedback::new(scale, item_count, histories),
            graph,
            relations,
            summaries,
            friends,
            notes: Vec::from_iter(note),
            folder,
            rating_scale,
            candidates,
        })
    }

    /// By item, each as [`picture::thumbnail`] gives it.
    pub fn read_posters(&self, side: u32) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let mut posters = vec![None; self.items.0.len()];
        if let Some(zip) = self.folder.find(|name| name == "posters.zip")? {
            for image in Images::list(zip, None, |id| self.items.find(id).map(|item| item as u32))?
                .read(|_| true)
            {
                let image = image?;
                posters[image.film as usize] = picture::thumbnail(&image.bytes, side);
            }
        }
        Ok(posters)
    }

    fn item(&self, id: &str) -> usize {
        self.items.find(id).unwrap_or(self.items.0.len())
    }

    /// Interactions to validate on, numbered as this data set is. Unknown users are passed over.
    pub fn read_validation(&self, path: &Path) -> Result<Feedback, Error> {
        let Interactions { scale, histories, .. } =
            read_interactions(&TextFile::open(path)?, self.rating_scale, |user, item| {
                Some((self.users.find(user)?, self.item(item)))
            })?;
        if scale != self.feedback.scale() {
            return Err(Error::in_file(
                path,
                "it must have a label column exactly when the data set has one",
            ));
        }
        Ok(Feedback::new(scale, self.feedback.item_count(), histories))
    }

    /// Rows of `user<TAB>item`, with no header.
    pub fn read_pairs(&self, path: &Path) -> Result<Vec<Pair>, Error> {
        const COLUMNS: [&str; 2] = ["user_id", "item_id"];
        let mut pairs = Vec::new();
        each_row(&TextFile::open(path)?, Layout::Bare("\t", &COLUMNS), COLUMNS, |[user, item]| {
            pairs.push(Pair {
                user_id: user.to_owned(),
                item_id: item.to_owned(),
                user: self.users.find(user).unwrap_or(self.users.0.len()),
                item: self.item(item) as Item,
            });
        })?;
        Ok(pairs)
    }
}

fn each_row<const N: usize>(
    file: &TextFile,
    layout: Layout,
    names: [&str; N],
    mut visit: impl FnMut([&str; N]),
) -> Result<(), Error> {
    let table = Table::new(file, layout, &names)?;
    let columns: Vec<_> = names.iter().map(|name| table.column(name)).collect::<Result<_, _>>()?;
    table.each_row(|row| {
        let mut cells = [""; N];
        for (cell, &column) in cells.iter_mut().zip(&columns) {
            *cell = row.text(column)?;
        }
        visit(cells);
        Ok(())
    })
}

struct Interactions {
    scale: Scale,
    histories: Vec<Vec<Interaction>>,
    note: Option<String>,
}

/// With neither a `label` nor a `rating` column, every row is a like.
fn read_interactions(
    file: &TextFile,
    highest: u8,
    mut numbered: impl FnMut(&str, &str) -> Option<(usize, usize)>,
) -> Result<Interactions, Error> {
    let table = Table::new(file, Layout::Atomic, &["user_id"])?;
    let (user, item, time) =
        (table.column("user_id")?, table.one_of(&ITEM_IDS)?, table.optional("timestamp")?);
    let (label, rating) =
        (table.optional("label")?, table.first_of(&["rating", "stars", "score"])?);
    let stars = |text: &str| match number(text)? {
        rating if rating > f64::from(highest) => {
            Err("is above the scale; give the highest rating with --rating-scale")
        }
        rating => Ok(rating * 5.0 / f64::from(highest)),
    };
    let zero_or_one =
        |text: &str| number(text).ok().filter(|n| [0.0, 1.0].contains(n)).ok_or("must be 0 or 1");
    let mut histories: Vec<Vec<Interaction>> = Vec::new();
    table.each_row(|row| {
        let value = match (label, rating) {
            (Some(label), _) => row.parse(label, zero_or_one)?,
            (None, Some(rating)) => row.parse(rating, stars)?,
            (None, None) => 5.0,
        };
        let time = row.parse_optional(time, number)?.unwrap_or(0.0) as i64;
        if let Some((user, item)) = numbered(row.text(user)?, row.text(item)?) {
            histories.resize_with(histories.len().max(user + 1), Vec::new);
            histories[user].push(Interaction { item: item as Item, value: value as f32, time });
        }
        Ok(())
    })?;
    let scale = if label.is_some() { Scale::Labels } else { Scale::Stars };
    Ok(Interactions { scale, histories, note: table.note_on_unused() })
}

/// A linked entity is its item's node. Where items share an entity, each gets its facts.
fn read_graph(
    file: Option<TextFile>,
    items: usize,
    links: Vec<(String, Item)>,
) -> Result<(Graph, Vec<String>), Error> {
    let mut linked: std::collections::HashMap<String, IndexSet<Item>> = Default::default();
    for (entity, item) in links {
        linked.entry(entity).or_default().insert(item);
    }
    let (mut entities, mut relations, mut facts) = (Ids::default(), Ids::default(), Vec::new());
    if let Some(file) = file {
        each_row(
            &file,
            Layout::Atomic,
            ["head_id", "relation_id", "tail_id"],
            |[head, relation, tail]| {
                let relation = relations.add(relation) as u32;
                let [heads, tails] = [head, tail].map(|entity| match linked.get(entity) {
                    Some(items) => items.iter().copied().collect(),
                    None => vec![(items + entities.add(entity)) as u32],
                });
                for &head in &heads {
                    facts.extend(tails.iter().map(|&tail| Triple { head, relation, tail }));
                }
            },
        )?;
    }
    Ok((
        Graph::new(items + entities.0.len(), relations.0.len(), &facts),
        relations.0.into_iter().collect(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(inter: &str, rating_scale: u8) -> Result<(Vec<f32>, Vec<String>), String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.inter"), inter).unwrap();
        let read = Dataset::read(folder.path(), None, rating_scale).map_err(|error| error.cause)?;
        Ok((read.feedback.history(0).iter().map(|entry| entry.value).collect(), read.notes))
    }

    #[test]
    fn every_layout_gives_the_same_stars_and_no_scale_is_guessed() {
        for (inter, scale) in [
            ("user_id:token,item_id:token,rating:float\nu,a,2\nu,b,5", 5),
            ("user_id:token item_id:token rating:float\nu a 2\nu b 5", 5),
            ("user_id:token\tbusiness_id:token\tstars:float\nu\ta\t2\nu\tb\t5", 5),
            ("user_id:token\titem_id:token\trating:float\nu\ta\t4\nu\tb\t10", 10),
        ] {
            assert_eq!(read(inter, scale), Ok((vec![2.0, 5.0], Vec::new())), "{inter}");
        }
        assert!(read("user_id,item_id,rating\nu,a,10", 5).unwrap_err().contains("--rating-scale"));
        assert!(read("user_id,item_id,mark\nu,a,1", 5).unwrap().1[0].ends_with("not used: mark."));
    }
}
