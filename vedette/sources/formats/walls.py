"""What a site shows in a page's place: bot checks, login walls and errors. They are named, never passed."""

import re
from urllib.parse import urlsplit

from vedette.sources.formats.blocks import split_blocks

_LONGEST_NOTICE = 1500  # Characters. An article about such pages says more.
_LONGEST_FORM = 300
_PAGE = re.compile(r"<(!doctype html|html|head|body|title|form)[\s>]", re.I)
_NOT_A_PAGE = re.compile(r"<(\w+:)?(rss|feed|rdf|urlset|sitemapindex|OAI-PMH)[\s>]", re.I)
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.I)
_BOT_TITLE = re.compile(
    r"(just a moment|one moment|attention required|access denied|access to this page has been denied"
    r"|making sure you.{1,20}|are you (a |an )?(human|robot|bot)|checking your browser.{0,40}|security check"
    r"|(human|bot|security) verification|(please )?verify(ing)? (that )?you.{1,12}(human|robot)|captcha"
    r"|robot check|pardon our interruption|client challenge|vercel security checkpoint|ddos-guard"
    r"|request (rejected|blocked)|one more step|(安全|人机|访问)验证)(, please)?\W*([|–-] .*)?",
    re.I,
)
_BOT_WORDS = re.compile(
    r"(verify|verifying|confirm|prove|make sure|making sure) (that )?you.{1,5} (a )?(human|not a (ro)?bot)"
    r"|enable (javascript|js) and (cookies to continue|disable any ad blocker)|checking your browser before"
    r"|checking if the site connection is secure|unusual traffic from your"
    r"|complete the (security check|captcha)|incapsula incident id|拖动.{0,6}滑块",
    re.I,
)
_BOT_MARKUP = re.compile(
    r"_cf_chl_opt|cf-browser-verification|anubis_challenge|captcha-delivery\.com|px-captcha|awsWafCookie"
)
_LOGIN_TITLE = re.compile(
    r"(.* [|·–-] )?(please )?((sign|log)[ -]?in|single sign-on|(login|authentication) required)"
    r"( to .{1,40})?\W*([|·–-] .*)?",
    re.I,
)
_LOGIN_WORDS = re.compile(
    r"\b((sign in|log ?in|subscribe|register|create an account)|must be (logged|signed) in)"
    r" to (continue|keep reading|read|view|access|see)\b",
    re.I,
)
_PAYWALL = re.compile(
    r"this (post|article|story) is (only )?for (paid |paying )?(subscribers|members)"
    r"|(subscribe|sign (in|up)|log ?in) to ((continue|keep) reading|read the (rest|full|whole))",
    re.I,
)
_QUOTED = re.compile(r"[\"“][^\"“”]{1,200}[\"”]|(?<!\w)['\u2018][^'’]{1,200}['’]")
_FORM = re.compile(
    r"<input[^>]*(type=[\"']?password|autocomplete=[\"']?username)"
    r"|class=[\"'][^\"']*(g-recaptcha|h-captcha|cf-turnstile)",
    re.I,
)
_ERROR_TITLE = re.compile(
    r"(.* [|–-] )?((error )?[45]\d\d\W*)?((error )?[45]\d\d|error|(page |file )?not found"
    r"|(oops\W+)?(that|this) page can.?(no)?t be found|database error"
    r"|error establishing a database connection|.{0,60}(this domain|\.\w+) (is|may be) (for sale|parked)"
    r"|something went wrong|(service |temporarily )+unavailable|(down for |under |scheduled )?maintenance"
    r"|bad gateway|internal server error|we.ll be (right )?back( soon)?)\W*([|–-] .*)?",
    re.I,
)
_LOGIN_PATH = re.compile(r"/(log-?in|sign[-_]?in|sso|authorize)(/|\.\w+$|$)", re.IGNORECASE)


def wall(html: str) -> str | None:
    """What kind of wall this page is, if it is one."""
    head = html[:2000]
    if not _PAGE.search(head) or _NOT_A_PAGE.search(head):
        return None
    blocks = [block for block in split_blocks(html) if not block.is_menu]
    text = " ".join(block.text for block in blocks)
    if len(text) > _LONGEST_NOTICE:
        return None
    titles = [*_TITLE.findall(html)[:1], *(block.text for block in blocks if block.tag == "h1")]
    if _BOT_MARKUP.search(html):
        return "a bot check"
    form = _FORM.search(html) if len(text) < _LONGEST_FORM else None
    return wall_in_words(titles, text) or (form and ("a login page" if "input" in form[0] else "a bot check"))


def wall_in_words(titles: list[str], text: str) -> str | None:
    """For a page of which only the words were kept."""
    if _PAYWALL.search(_QUOTED.sub("", text[-_LONGEST_FORM:])):
        return "a login page"
    if len(text) > _LONGEST_NOTICE:
        return None
    is_brief = len(text) < 2 * _LONGEST_FORM
    text = _QUOTED.sub("", text)  # A post about such pages quotes them.
    for name, title, words in (
        ("a bot check", _BOT_TITLE, _BOT_WORDS),
        ("a login page", _LOGIN_TITLE, _LOGIN_WORDS),
    ):
        if any(title.fullmatch(each.strip()) for each in titles) or (is_brief and words.search(text)):
            return name
    return None


def is_error_page(title: str, text: str) -> bool:
    return len(text) < _LONGEST_NOTICE and bool(_ERROR_TITLE.fullmatch(title))


def is_login_url(url: str) -> bool:
    return bool(_LOGIN_PATH.search(urlsplit(url).path))
