#include "apps/viewer/panels/fonts.hpp"

#include <cmath>
#include <fontconfig/fontconfig.h>
#include <unistd.h>

#include "apps/viewer/panels/state.hpp"

/* FreeType's hinting is sharper than the default, where Dear ImGui was built with it. */
#if __has_include(<imgui_freetype.h>) && IMGUI_VERSION_NUM < 19200
#include <imgui_freetype.h>
#define HAS_FREETYPE
#endif

namespace
{

constexpr float TEXT_SIZE = 15, ICON_SIZE = 14;
constexpr ImWchar FIRST_ICON = 0xf000, LAST_ICON = 0xf2ff;
constexpr size_t MAX_CHARACTERS = 8192;
const char *const ICON_FAMILIES = "FontAwesome,forkawesome";

/* The installed fonts in the order in which they suit a name such as "serif:bold". In that, a bare
 * hyphen would start a size. */
class Matches
{
  public:
    explicit Matches(const char *name)
    {
        FcPattern *pattern = FcNameParse(reinterpret_cast<const FcChar8 *>(name));
        FcResult result = FcResultMatch;
        FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
        set = FcFontSort(nullptr, pattern, FcTrue, nullptr, &result);
        FcPatternDestroy(pattern);
    }
    Matches(const Matches &) = delete;
    Matches &operator=(const Matches &) = delete;
    ~Matches()
    {
        if (set) FcFontSetDestroy(set);
    }

    FcPattern **begin() const
    {
        return set ? set->fonts : nullptr;
    }
    FcPattern **end() const
    {
        return set ? set->fonts + set->nfont : nullptr;
    }

  private:
    FcFontSet *set;
};

const char *string_of(FcPattern *font, const char *property)
{
    FcChar8 *text = nullptr;
    FcPatternGetString(font, property, 0, &text);
    return text ? reinterpret_cast<const char *>(text) : "";
}

/* Dear ImGui stops the program at a font that it cannot read. */
bool is_usable(FcPattern *font)
{
    FcBool has_outlines = FcFalse, has_colours = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    FcPatternGetBool(font, FC_COLOR, 0, &has_colours);
    const char *path = string_of(font, FC_FILE);
    return has_outlines && !has_colours && access(path, R_OK) == 0 &&
           (base_has_extension(path, ".ttf") || base_has_extension(path, ".otf") ||
            base_has_extension(path, ".ttc"));
}

/* Moves the characters that a font has out of `wanted`, and returns them as Dear ImGui's ranges. */
std::vector<ImWchar> take_characters(FcPattern *font, std::set<ImWchar> &wanted)
{
    FcCharSet *own = nullptr;
    std::vector<ImWchar> ranges;
    if (is_usable(font)) FcPatternGetCharSet(font, FC_CHARSET, 0, &own);
    std::erase_if(wanted, [&](ImWchar c) {
        const bool has = own && FcCharSetHasChar(own, c);
        if (has) ranges.insert(ranges.end(), {c, c});
        return has;
    });
    ranges.push_back(0);
    return ranges;
}

FcPattern *find_icons(const Matches &matches)
{
    for (FcPattern *font : matches)
        if (strcasestr(string_of(font, FC_FAMILY), "awesome") && is_usable(font)) return font;
    return nullptr;
}

ImFont *add_file(FcPattern *font, float size, const std::vector<ImWchar> &ranges, bool is_merged)
{
    ImFontConfig config;
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    config.FontNo = index & 0xffff; /* the rest chooses among a variable font's styles */
    config.MergeMode = is_merged;
    config.OversampleH = 1;
    config.PixelSnapH = true;
#ifdef HAS_FREETYPE
    config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
    return ImGui::GetIO().Fonts->AddFontFromFileTTF(string_of(font, FC_FILE), std::round(size),
                                                    &config, ranges.data());
}

} // namespace

Fonts::Fonts()
{
    for (ImWchar c = ' '; c <= 0xff; c++)
        if (c < 0x7f || c >= 0xa0) characters.insert(c);
    need("…“”−�");
    has_icons = find_icons(Matches(ICON_FAMILIES));
}

Fonts::~Fonts()
{
    FcFini();
}

const char *Fonts::need(const char *text)
{
    for (const char *at = text; *at;) {
        uint32_t code = 0;
        at += *at & 0x80 ? std::max<size_t>(base_decode_utf8(at, &code), 1) : 1;
        if (code > 0xff && code <= 0xffff && characters.size() < MAX_CHARACTERS)
            characters.insert(static_cast<ImWchar>(code));
    }
    return text;
}

bool Fonts::is_outdated() const
{
    return built_count != characters.size();
}

/* Each character comes from the best font that has it. */
ImFont *Fonts::add(const char *name, float size)
{
    std::set<ImWchar> wanted = characters;
    std::erase_if(wanted, [](ImWchar c) { return c >= FIRST_ICON && c <= LAST_ICON; });
    ImFont *result = nullptr;
    for (FcPattern *font : Matches(name)) {
        if (ranges.emplace_back(take_characters(font, wanted)).size() > 1)
            result = add_file(font, size, ranges.back(), result);
        if (wanted.empty()) break;
    }
    if (result) return result;
    ImFontConfig config;
    config.SizePixels = std::round(size);
    return ImGui::GetIO().Fonts->AddFontDefault(&config);
}

void Fonts::update(float density)
{
    if (!is_outdated() && density == built_density) return;
    built_count = characters.size();
    built_density = density;
    ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ranges.clear();
#ifdef HAS_FREETYPE
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
#endif
    add(R"(sans\-serif)", TEXT_SIZE * density);
    const Matches matches(ICON_FAMILIES);
    std::set<ImWchar> icons(characters.lower_bound(FIRST_ICON), characters.upper_bound(LAST_ICON));
    FcPattern *font = find_icons(matches);
    if (font && ranges.emplace_back(take_characters(font, icons)).size() > 1)
        add_file(font, ICON_SIZE * density, ranges.back(), true);
    bold = add(R"(sans\-serif:bold)", TEXT_SIZE * density);
    mono = add("monospace", TEXT_SIZE * density);
    unsigned char *bytes = nullptr;
    atlas.GetTexDataAsAlpha8(&bytes, &texture.width, &texture.height);
    texture.bytes = bytes;
    atlas.SetTexID(texture.id());
}
