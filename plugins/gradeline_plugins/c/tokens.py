"""The tokens of C and C++, for comparing submissions."""

from collections.abc import Iterator

from gradeline_sdk import Syntax, Token, Tokeniser, split_at_braces

from .tree import HEADERS, UNITS

KEYWORDS = """
    auto bool break case catch char class continue default define delete do double else enum false
    float for friend goto if int long namespace new nullptr operator return short signed sizeof
    static_cast struct switch template this throw true try typedef typename union unsigned using
    virtual void while NULL EOF FILE size_t stdin stdout stderr cin cout cerr endl string
    unordered_map unique_ptr shared_ptr ifstream ofstream ostream istream stringstream
"""
LIBRARY = """
    printf fprintf sprintf snprintf scanf fscanf sscanf puts putchar getchar fgets fputs fgetc fopen
    fclose fread fwrite malloc calloc realloc free exit memcpy memset strlen strcmp strncmp strcpy
    strncpy strcat strtok atoi isdigit isalpha isspace toupper tolower qsort pow sqrt fabs assert
    getline substr to_string make_unique make_shared TEST TEST_CASE EXPECT_EQ EXPECT_TRUE
    EXPECT_FALSE ASSERT_EQ REQUIRE CHECK
"""
SYNTAX = Syntax(
    skipped=r"//(?>(?:\\\n|.)*)|/\*(?s:.*?)(?:\*/|\Z)|\\\n"
    r"|#[ \t]*(?:include|pragma|if|ifdef|ifndef|elif|else|endif)\b(?>(?:(?!/\*).)*)"
    r"|using\s+namespace\s+\w+\s*;|(?:public|protected|private)\s*:|std\s*::|this\s*->"
    r"|(?:const|constexpr|static|inline|extern|register|volatile|override)\b",
    strings=r'R"\((?s:.*?)(?:\)"|\Z)|"(?>(?s:\\.|[^"\\\n])*)"?' r"|'(?:\\.|[^'\\\n]){1,6}'",
    is_keyword=frozenset(KEYWORDS.split()).__contains__,
    library=frozenset(LIBRARY.split()),
    synonyms={"for": "while", "nullptr": "NULL"},
    types={"bool", "char", "double", "float", "int", "long", "short", "size_t", "string"},
    keeps_line_ends=True,
)


def tokenise(text: str) -> list[Token]:
    return split_at_braces(_with_directives_ended(text))


def _with_directives_ended(text: str) -> Iterator[Token]:
    """A line's end matters only to a directive, which it ends as a semicolon would."""
    in_directive = False
    for token in SYNTAX.scan(text):
        if token[1] != "\n":
            in_directive = in_directive or token[1] == "#"
            yield token
        elif in_directive:
            in_directive = False
            yield "word", ";", token[2]


TOKENISER = Tokeniser(UNITS + HEADERS, tokenise)
