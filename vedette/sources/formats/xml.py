"""XML that must be whole and well-formed."""

from lxml import etree

from vedette.sources.formats.decoding import decode, legal_xml


def parse_xml(raw: bytes, expected: str) -> etree._Element:
    try:
        return etree.fromstring(
            legal_xml(decode(raw)), etree.XMLParser(resolve_entities=False, no_network=True)
        )
    except etree.XMLSyntaxError as error:
        is_page = b"<html" in raw[:2000].lower()
        raise ValueError(f"not {expected}: {'it is an HTML page' if is_page else error}") from None


def local_name(element: etree._Element) -> str:
    return etree.QName(element).localname
