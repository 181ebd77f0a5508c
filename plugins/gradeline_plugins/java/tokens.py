"""Java's tokens, for comparing submissions."""

from gradeline_sdk import Syntax, Token, Tokeniser, split_at_braces

from .text import SOURCES

KEYWORDS = """
    assert boolean break byte case catch char class continue default do double else enum extends
    false finally float for if implements instanceof int interface long new null return short super
    switch this throw throws true try void while
    String System Math Scanner Object Integer Long Double Float Boolean Character StringBuilder
    StringBuffer Arrays Collections Objects Optional Random BufferedReader InputStreamReader
    Exception RuntimeException IllegalArgumentException IllegalStateException IOException Override
"""
LIBRARY = """
    print println printf format nextInt nextLong nextDouble nextFloat nextLine readLine charAt
    substring equals equalsIgnoreCase compareTo hashCode toString toCharArray toLowerCase
    toUpperCase trim valueOf parseInt parseDouble parseFloat pow sqrt abs round floor ceil
    containsKey getOrDefault keySet entrySet stream assertEquals assertTrue assertFalse assertNull
    assertNotNull assertThrows
"""
SYNTAX = Syntax(
    skipped=r"//.*|/\*(?s:.*?)(?:\*/|\Z)|(?:import|package)\s[\w\s.*]{1,200};"
    r"|(?:public|protected|private|static|final|abstract)\b|this\s*\.",
    strings=r'"""(?s:\\.|[^\\])*?(?:"""|\\?\Z)|"(?>(?:\\.|[^"\\\n])*)"?'
    r"|'(?:\\.|[^'\\\n]){1,6}'",
    is_keyword=frozenset(KEYWORDS.split()).__contains__,
    library=frozenset(LIBRARY.split()),
    synonyms={"for": "while"},
    types={"boolean", "byte", "char", "double", "float", "int", "long", "short", "String"},
)


def tokenise(text: str) -> list[Token]:
    return split_at_braces(SYNTAX.scan(text))


TOKENISER = Tokeniser(SOURCES, tokenise)
