//! Posters, stills, synopses and trailers, from version 3 of TMDB's API.

use std::time::Duration;

use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Addresses, Finding, Ids,
    polite::{Client, json},
};
use crate::{Error, cells, ids, picture};

/// TMDB allows about 40 requests a second.
const BETWEEN_REQUESTS: Duration = Duration::from_millis(30);

pub struct Tmdb {
    client: Client,
    address: String,
    key: String,
    images: ImageHost,
}

#[derive(Deserialize)]
struct Configuration {
    images: ImageHost,
}

#[derive(Default, Deserialize)]
struct ImageHost {
    secure_base_url: String,
    poster_sizes: Vec<String>,
    backdrop_sizes: Vec<String>,
}

#[derive(Deserialize)]
struct Matches {
    movie_results: Vec<Match>,
}

#[derive(Deserialize)]
struct Match {
    id: u32,
}

#[derive(Deserialize)]
struct Movie {
    id: u32,
    imdb_id: Option<String>,
    overview: Option<String>,
    runtime: Option<u16>,
    poster_path: Option<String>,
    backdrop_path: Option<String>,
    videos: Option<Videos>,
}

#[derive(Deserialize)]
struct Videos {
    results: Vec<Video>,
}

#[derive(Deserialize)]
struct Video {
    site: String,
    r#type: String,
    key: String,
    #[serde(default)]
    official: bool,
}

pub struct Picture {
    pub digest: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Tmdb {
    /// `key` is a read access token or an API key.
    pub fn new(addresses: &Addresses, key: &str) -> Result<Self, Error> {
        let client = Client::new("TMDB", addresses, BETWEEN_REQUESTS);
        let mut tmdb = Self {
            client,
            address: addresses.tmdb.clone(),
            key: key.trim().to_owned(),
            images: ImageHost::default(),
        };
        let configuration: Option<Configuration> = tmdb.get("configuration", &[])?;
        tmdb.images = configuration.ok_or_else(|| tmdb.client.error("it answered 404"))?.images;
        Ok(tmdb)
    }

    pub fn stop(&self) {
        self.client.stop();
    }

    fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<Option<T>, Error> {
        let send = |agent: &ureq::Agent| {
            let request =
                agent.get(format!("{}/{path}", self.address)).query_pairs(query.iter().copied());
            // A token is a JWT, and a key has no dots.
            match self.key.contains('.') {
                true => request.header("Authorization", format!("Bearer {}", self.key)).call(),
                false => request.query("api_key", &self.key).call(),
            }
        };
        self.client.fetch(send, json)
    }

    /// Downloads the poster and the still only where `wanted`.
    pub fn ask(&self, ids: Ids, wanted: [bool; 2]) -> Result<(Finding, Vec<Picture>), Error> {
        let Some(movie) = self.movie(ids)? else { return Ok(Default::default()) };
        let picture = |wanted: bool, path: &Option<String>, sizes, width| match path
            .as_ref()
            .filter(|_| wanted)
        {
            Some(path) => self.picture(path, sizes, width),
            None => Ok(None),
        };
        let poster = picture(wanted[0], &movie.poster_path, &self.images.poster_sizes, 500)?;
        let still = picture(wanted[1], &movie.backdrop_path, &self.images.backdrop_sizes, 1280)?;
        let finding = Finding {
            ids: Ids { imdb: movie.imdb(), tmdb: Some(movie.id) },
            trailer_url: movie.trailer(),
            summary: movie
                .overview
                .map(|text| text.trim().to_owned())
                .filter(|text| !text.is_empty()),
            runtime_minutes: movie.runtime.filter(|&minutes| minutes > 0),
            poster: poster.as_ref().map(|picture| picture.digest.clone()),
            still: still.as_ref().map(|picture| picture.digest.clone()),
            credits: Vec::new(),
        };
        Ok((finding, poster.into_iter().chain(still).collect()))
    }

    /// TMDB deletes and merges entries, so an old TMDB id may be gone or be another film's.
    fn movie(&self, ids: Ids) -> Result<Option<Movie>, Error> {
        let details = |id: u32| {
            self.get::<Movie>(&format!("movie/{id}"), &[("append_to_response", "videos")])
        };
        let agrees =
            |movie: &Movie| ids.imdb.zip(movie.imdb()).is_none_or(|(ours, theirs)| ours == theirs);
        match (ids.tmdb.map(details).transpose()?.flatten().filter(agrees), ids.imdb) {
            (None, Some(imdb)) => {
                let found = self.get::<Matches>(
                    &format!("find/tt{imdb:07}"),
                    &[("external_source", "imdb_id")],
                )?;
                match found.as_ref().map(|found| &found.movie_results[..]) {
                    Some([only]) => details(only.id),
                    _ => Ok(None),
                }
            }
            (movie, _) => Ok(movie),
        }
    }

    /// In the smallest size that is at least `width` wide.
    fn picture(&self, path: &str, sizes: &[String], width: u32) -> Result<Option<Picture>, Error> {
        let widths = sizes.iter().filter_map(|size| size.strip_prefix('w')?.parse::<u32>().ok());
        let size = widths
            .filter(|&its| its >= width)
            .min()
            .map_or("original".to_owned(), |its| format!("w{its}"));
        let url = format!("{}{size}{path}", self.images.secure_base_url);
        let bytes = self.client.fetch(
            |agent| agent.get(&url).call(),
            |body| {
                let mut bytes = Vec::new();
                let mut most = std::io::Read::take(body.as_reader(), picture::LARGEST_BYTES as u64);
                Ok(std::io::copy(&mut most, &mut bytes).map(|_| bytes)?)
            },
        )?;
        Ok(bytes.and_then(|bytes| {
            Some(Picture {
                digest: ids::picture_digest(&bytes),
                media_type: picture::media_type(&bytes).ok()?,
                bytes,
            })
        }))
    }
}

impl Movie {
    fn imdb(&self) -> Option<u32> {
        cells::imdb_id(self.imdb_id.as_ref()?).ok()
    }

    fn trailer(&self) -> Option<String> {
        let trailers = self.videos.iter().flat_map(|videos| &videos.results);
        let trailers =
            trailers.filter(|video| video.r#type == "Trailer" && ids::is_safe(&video.key));
        let with_address = trailers.filter_map(|video| match &*video.site {
            "YouTube" => Some((video, format!("https://www.youtube.com/watch?v={}", video.key))),
            "Vimeo" => Some((video, format!("https://vimeo.com/{}", video.key))),
            _ => None,
        });
        with_address.min_by_key(|(video, _)| !video.official).map(|(_, address)| address)
    }
}
