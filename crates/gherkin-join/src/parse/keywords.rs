//! The few keywords that we must know ourselves: enough to ask the `gherkin` crate about the rest, and
//! those that it lacks or misses.

use cukeproof_messages::KeywordType::{self, Action, Conjunction, Context, Outcome};

use super::dialect::Title;

/// Keywords, as the crate spells them, that make the smallest feature of a language.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub language: &'static str,
    pub feature: &'static str,
    pub scenario: &'static str,
    pub when: &'static str,
}

pub(super) const ENGLISH: Frame = Frame { language: "en", feature: "Feature", scenario: "Example", when: "When " };

pub(super) fn frame(code: &str) -> Option<Frame> {
    let &(language, feature, scenario, when) = FRAMES.iter().find(|(language, ..)| *language == code)?;
    Some(Frame { language, feature, scenario, when })
}

pub(super) fn extra_titles(language: &str, title: Title) -> impl Iterator<Item = &'static str> {
    EXTRA_TITLES.iter().filter(move |it| (it.0, it.1) == (language, title)).flat_map(|it| it.2.split('|'))
}

pub(super) fn extra_steps(language: &str) -> impl Iterator<Item = (&'static str, KeywordType)> {
    let lists = EXTRA_STEPS.iter().filter(move |it| it.0 == language);
    lists.flat_map(|&(_, keyword_type, keywords)| keywords.split('|').map(move |keyword| (keyword, keyword_type)))
}

const FRAMES: &[(&str, &str, &str, &str)] = &[
    ("af", "Funksie", "Voorbeeld", "Wanneer "),
    ("am", "Ֆունկցիոնալություն", "Օրինակ", "Եթե "),
    ("an", "Caracteristica", "Eixemplo", "Cuan "),
    ("ar", "خاصية", "مثال", "متى "),
    ("ast", "Carauterística", "Exemplo", "Cuando "),
    ("az", "Özəllik", "Nümunə", "Əgər "),
    ("bg", "Функционалност", "Пример", "Когато "),
    ("bm", "Fungsi", "Senario", "Apabila "),
    ("bs", "Karakteristika", "Primjer", "Kada "),
    ("ca", "Característica", "Exemple", "Quan "),
    ("cs", "Požadavek", "Příklad", "Když "),
    ("cy-GB", "Arwedd", "Enghraifft", "Pryd "),
    ("da", "Egenskab", "Eksempel", "Når "),
    ("de", "Funktionalität", "Beispiel", "Wenn "),
    ("el", "Δυνατότητα", "Παράδειγμα", "Όταν "),
    ("em", "📚", "🥒", "🎬"),
    ("en", "Feature", "Example", "When "),
    ("en-Scouse", "Feature", "The thing of it is", "Wun "),
    ("en-au", "Pretty much", "Awww, look mate", "It's just unbelievable "),
    ("en-lol", "OH HAI", "MISHUN", "WEN "),
    ("en-old", "Hwaet", "Swa", "Tha "),
    ("en-pirate", "Ahoy matey!", "Heave to", "Blimey! "),
    ("en-tx", "This ain’t my first rodeo", "All hat and no cattle", "Quick out of the chute "),
    ("eo", "Trajto", "Ekzemplo", "Se "),
    ("es", "Característica", "Ejemplo", "Cuando "),
    ("et", "Omadus", "Juhtum", "Kui "),
    ("fa", "وِیژگی", "مثال", "هنگامی "),
    ("fi", "Ominaisuus", "Tapaus", "Kun "),
    ("fr", "Fonctionnalité", "Exemple", "Quand "),
    ("ga", "Gné", "Sampla", "Nuair a"),
    ("gj", "લક્ષણ", "ઉદાહરણ", "ક્યારે "),
    ("gl", "Característica", "Exemplo", "Cando "),
    ("he", "תכונה", "דוגמא", "כאשר "),
    ("hi", "रूप लेख", "परिदृश्य", "जब "),
    ("hr", "Osobina", "Primjer", "Kada "),
    ("ht", "Karakteristik", "Senaryo", "Lè "),
    ("hu", "Jellemző", "Példa", "Majd "),
    ("id", "Fitur", "Skenario", "Ketika "),
    ("is", "Eiginleiki", "Atburðarás", "Þegar "),
    ("it", "Funzionalità", "Esempio", "Quando "),
    ("ja", "フィーチャ", "シナリオ", "もし"),
    ("jv", "Fitur", "Skenario", "Manawa "),
    ("ka", "თვისება", "მაგალითად", "როდესაც"),
    ("kn", "ಹೆಚ್ಚಳ", "ಉದಾಹರಣೆ", "ಸ್ಥಿತಿಯನ್ನು "),
    ("ko", "기능", "시나리오", "만일"),
    ("lt", "Savybė", "Pavyzdys", "Kai "),
    ("lu", "Funktionalitéit", "Beispill", "wann "),
    ("lv", "Funkcionalitāte", "Piemērs", "Ja "),
    ("mk-Cyrl", "Функционалност", "Пример", "Кога "),
    ("mk-Latn", "Funkcionalnost", "Scenario", "Koga "),
    ("mn", "Функц", "Сценар", "Хэрэв "),
    ("ne", "सुविधा", "परिदृश्य", "जब "),
    ("nl", "Functionaliteit", "Voorbeeld", "Als "),
    ("no", "Egenskap", "Eksempel", "Når "),
    ("pa", "ਖਾਸੀਅਤ", "ਉਦਾਹਰਨ", "ਜਦੋਂ "),
    ("pl", "Właściwość", "Przykład", "Jeżeli "),
    ("pt", "Funcionalidade", "Exemplo", "Quando "),
    ("ro", "Functionalitate", "Exemplu", "Cand "),
    ("ru", "Функция", "Пример", "Когда "),
    ("sk", "Požiadavka", "Príklad", "Keď "),
    ("sl", "Funkcionalnost", "Primer", "Ko "),
    ("sr-Cyrl", "Функционалност", "Пример", "Када "),
    ("sr-Latn", "Funkcionalnost", "Scenario", "Kada "),
    ("sv", "Egenskap", "Scenario", "När "),
    ("ta", "அம்சம்", "உதாரணமாக", "எப்போது "),
    ("th", "โครงหลัก", "เหตุการณ์", "เมื่อ "),
    ("te", "గుణము", "ఉదాహరణ", "ఈ పరిస్థితిలో "),
    ("tlh", "Qap", "lut", "qaSDI' "),
    ("tr", "Özellik", "Örnek", "Eğer ki "),
    ("tt", "Мөмкинлек", "Сценарий", "Әгәр "),
    ("uk", "Функціонал", "Приклад", "Якщо "),
    ("ur", "صلاحیت", "منظرنامہ", "جب "),
    ("uz", "Функционал", "Сценарий", "Унда "),
    ("vi", "Tính năng", "Tình huống", "Khi "),
    ("zh-CN", "功能", "场景", "当"),
    ("zh-TW", "功能", "場景", "當"),
    ("mr", "वैशिष्ट्य", "परिदृश्य", "जेव्हा "),
];

/// Titles of Gherkin 43 that the crate lacks, or hides behind a shorter one because its first match wins.
const EXTRA_TITLES: &[(&str, Title, &str)] = &[
    ("af", Title::Rule, "Reël|Reel"),
    ("da", Title::Rule, "Regel"),
    ("en-tx", Title::Rule, "Rule"),
    ("eo", Title::Rule, "Regulo"),
    ("es", Title::Rule, "Regla de negocio"),
    ("fa", Title::Feature, "ویژگی|قابلیت"),
    ("fa", Title::Background, "پیش زمینه|مقدمات"),
    ("fa", Title::Rule, "قانون"),
    ("ga", Title::Rule, "Riail"),
    ("gj", Title::Rule, "નિયમ"),
    ("ja", Title::Rule, "ルール"),
    ("jv", Title::Examples, "Contone"),
    ("ka", Title::Feature, "მოთხოვნა"),
    ("ka", Title::Rule, "წესი"),
    ("ka", Title::Scenario, "მაგალითი|მაგ|სცენარი|სცენარის შაბლონი|ნიმუში|შაბლონი"),
    ("ko", Title::Rule, "규칙"),
    ("mn", Title::Feature, "Функционал"),
    ("ne", Title::Examples, "उदाहरणहरु"),
    ("nl", Title::Rule, "Regel"),
    ("ru", Title::Feature, "Фича"),
    ("ru", Title::Examples, "Значения"),
    ("tr", Title::Feature, "İş Gereksinimi|Gereksinim|İşlev|Kullanıcı Hikayesi|Yetenek|Teknik Gereksinim"),
    ("tr", Title::Background, "Arka Plan|Ön Koşul|Önkoşul|Önceki Durum|Giriş|Mukaddime|Mevcut Durum"),
    ("tr", Title::Rule, "İş Kuralı|Kaide|Hüküm|Madde"),
    ("tr", Title::Scenario, "Durum|Vaka|Senaryo şablonu"),
    ("tr", Title::Examples, "Değerler"),
    ("vi", Title::Rule, "Quy tắc"),
    ("zh-CN", Title::Rule, "规则"),
];

/// The same for steps.
const EXTRA_STEPS: &[(&str, KeywordType, &str)] = &[
    ("en-old", Action, "Bæþsealf |Bæþsealfa |Bæþsealfe |Ciricæw |Ciricæwe |Ciricæwa "),
    ("en-old", Outcome, "Tha |Þa |Ða |Tha the |Þa þe |Ða ðe "),
    ("fa", Context, "فرض کنید |با در نظر گرفتن "),
    ("fa", Action, "وقتی "),
    ("fa", Outcome, "سپس |انتظار می رود "),
    ("ga", Context, "Cuir i gcás go |Cuir i gcás nach |Cuir i gcás gur |Cuir i gcás nár "),
    ("ga", Action, "Nuair a |Nuair nach |Nuair ba |Nuair nár "),
    ("ga", Outcome, "Ansin "),
    ("ga", Conjunction, "Agus |Ach "),
    ("ht", Context, "Sipoze ke |Sipoze Ke "),
    ("ht", Outcome, "Lè sa a |Le sa a "),
    ("it", Conjunction, "Ed "),
    ("ja", Conjunction, "且つ|然し"),
    ("ka", Context, "მოცემული |მოცემულია |ვთქვათ "),
    ("ka", Action, "როდესაც |როცა |როგორც კი |თუ "),
    ("ka", Outcome, "მაშინ "),
    ("ka", Conjunction, "და |ასევე |მაგრამ |თუმცა "),
    ("ko", Context, "조건 |먼저 "),
    ("ko", Action, "만일 |만약 "),
    ("ko", Outcome, "그러면 "),
    ("ko", Conjunction, "그리고 |하지만 |단 "),
    ("ne", Conjunction, "अनि "),
    ("sk", Conjunction, "A tiež |A taktiež |A zároveň "),
    ("ta", Conjunction, "மேலும் |ஆனால் "),
    (
        "tr",
        Context,
        "Mevcut |Önceden |Geçmişte |Daha önce |Halihazırda |Zaten |Sistemde |Varsayalım ki |Farz edelim ki |Kabul edelim ki |Başlangıçta |Varsayılan olarak |Biliniyor ki ",
    ),
    ("tr", Action, "Eğer |Ne zaman |Ne zaman ki |Şayet "),
    (
        "tr",
        Outcome,
        "Beklenen |Sonuç olarak |Böylece |Bunun üzerine |Bu durumda |O takdirde |Şu halde |Netice itibariyle |Buna binaen ",
    ),
    (
        "tr",
        Conjunction,
        "Hem de |Bir de |Ayrıca |İlaveten |Buna ek olarak |Ancak |Yalnız |Lakin |Meğer ki |Buna mukabil |Aksi halde ",
    ),
    ("uz", Context, "Belgilangan "),
    ("uz", Action, "Агар "),
];
