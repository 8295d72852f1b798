#include <gmock/gmock.h>
#include <zstd.h>

#include <cstring>
#include <random>
#include <sstream>

#include "assets/image/decode.h"
#include "assets/image/image_cache.h"
#include "assets/image/png_writer.h"
#include "base/file.h"
#include "support/program.h"

namespace steadylight::assets {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs Python with Pillow, an independent reader and writer, in `folder`.
std::string pillow(const test::ScratchFolder& folder, const std::string& script) {
  const std::string start = "import os, sys\nfrom PIL import Image\nos.chdir(sys.argv[1])\n";
  const test::Outcome outcome =
      test::Process({"/usr/bin/python3", "-c", start + script, folder.path()}).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

Pixmap noise(int width, int height, bool is_opaque) {
  std::mt19937 random(width);
  Pixmap image(width, height);
  for (std::uint32_t& pixel : image.pixels) {
    const std::uint32_t alpha = is_opaque ? 255 : random() % 256;
    pixel = alpha;
    for (int i = 0; i < 3; ++i) pixel = pixel << 8 | random() % (alpha + 1);
  }
  return image;
}

int distance(std::uint32_t a, std::uint32_t b) {
  int most = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    most = std::max(
        most, std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)));
  }
  return most;
}

std::string error_of(std::string_view bytes) {
  const auto image = decode_image(bytes);
  return image ? "no error" : image.error().message;
}

TEST(Png, ReadsBackWhatItWrote) {
  for (const int width : {1, 7, 130}) {
    for (const bool is_opaque : {false, true}) {
      Pixmap image = noise(width, 9, is_opaque);
      EXPECT_TRUE(decode_image(encode_png(image.view())).value() == image) << width;
    }
  }
}

TEST(Png, WritesTheBuffersOfDisplays) {
  std::array<std::uint32_t, 4> padded{0x00102030, 0xdead, 0x80405060, 0xdead};
  const PixelView xrgb{reinterpret_cast<std::byte*>(padded.data()), 1, 2, 8};
  EXPECT_THAT(decode_image(encode_png(xrgb, PngAlpha::Ignore))->pixels,
              ElementsAre(0xff102030, 0xff405060));
  std::array<std::uint16_t, 3> narrow{0xf800, 0x07e0, 0x0010};
  const PixelView rgb565{reinterpret_cast<std::byte*>(narrow.data()), 3, 1, 6, PixelLayout::Rgb565};
  EXPECT_THAT(decode_image(encode_png(rgb565))->pixels,
              ElementsAre(0xffff0000, 0xff00ff00, 0xff000084));
}

TEST(Png, RecordsOnlyWhatChangesInAnAnimation) {
  const test::ScratchFolder folder;
  Pixmap frame = noise(64, 48, true);
  auto writer = AnimationWriter::create(folder.path("run.png"), 64, 48).value();
  ASSERT_TRUE(writer.add(frame.view(), Instant(0ms)));
  ASSERT_TRUE(writer.add(frame.view(), Instant(20ms)));
  frame.at(3, 5) = frame.at(60, 40) = 0x00ff0000;
  ASSERT_TRUE(writer.add(frame.view(), Instant(50ms)));
  frame.at(3, 5) = 0;
  ASSERT_TRUE(writer.add(frame.view(), Instant(67ms)));
  ASSERT_TRUE(writer.finish(Instant(100067ms)));
  ASSERT_TRUE(write_png(folder.path("last.png"), frame.view(), PngAlpha::Ignore));
  EXPECT_EQ(pillow(folder, R"(
run = Image.open('run.png')
for i in range(run.n_frames):
    run.seek(i)
    print(round(run.info['duration']), end=' ')
print(run.convert('RGB').tobytes() == Image.open('last.png').tobytes(),
      os.path.getsize('run.png') < 1.4 * os.path.getsize('last.png')))"),
            "50 17 100000 True True\n");
  EXPECT_FALSE(AnimationWriter::create(folder.path("empty.png"), 1, 1)->finish({}));
}

TEST(Images, ReadsWhatOtherProgramsWriteAndRefusesItCutShort) {
  const test::ScratchFolder folder;
  std::istringstream names(pillow(folder, R"(
image = Image.new('RGB', (48, 32), 'black')
image.paste('white', (0, 0, 16, 16))
def save(name, image, **options):
    image.save(name, **options)
    print(name)
for mode in ['1', 'L', 'LA', 'P', 'RGB', 'RGBA']:
    save(mode + '.png', image.convert(mode))
save('16.png', image.convert('I').point(lambda value: value * 257))
save('grey.jpg', image.convert('L'))
save('progressive.jpg', image, progressive=True)
save('lossy.webp', image)
save('lossless.webp', image, lossless=True)
save('misnamed.png', image, format='JPEG')
for orientation, turn in [(2, 0), (3, 3), (4, 1), (5, 5), (6, 2), (7, 6), (8, 4)]:
    exif = Image.Exif()
    exif[0x112] = orientation
    save(f'{orientation}.jpg', image.transpose(turn), exif=exif)
)"));
  int count = 0;
  for (std::string name; names >> name; ++count) {
    const std::string bytes = read_file(folder.path(name), 1 << 20).value();
    const Pixmap image = decode_image(bytes).value();
    ASSERT_EQ(std::pair(image.width, image.height), std::pair(48, 32)) << name;
    EXPECT_LE(distance(image.at(8, 8), 0xffffffff), 3) << name;
    EXPECT_LE(distance(image.at(40, 24), 0xff000000), 3) << name;
    EXPECT_THAT(error_of(bytes.substr(0, bytes.size() - 22)), HasSubstr("cut short")) << name;
    EXPECT_TRUE(survey_image(bytes)) << name;
    EXPECT_FALSE(survey_image(bytes.substr(0, bytes.size() - 22))) << name;
  }
  EXPECT_EQ(count, 19);
}

TEST(Images, PremultipliesAndRefusesWhatItCannotDraw) {
  const test::ScratchFolder folder;
  pillow(folder, R"(
glass = Image.new('RGBA', (8, 8), (200, 100, 0, 128))
glass.save('glass.png')
glass.save('glass.webp', lossless=True)
glass.convert('RGB').save('solid.jpg', quality=100)
glass.convert('CMYK').save('print.jpg')
glass.save('glass.gif')
Image.new('1', (16385, 1)).save('wide.png')
Image.new('1', (9000, 9000)).save('huge.png'))");
  EXPECT_EQ(read_image(folder.path("glass.png"))->at(0, 0), 0x80643200);
  EXPECT_EQ(read_image(folder.path("glass.webp"))->at(0, 0), 0x80643200);
  EXPECT_LE(distance(read_image(folder.path("solid.jpg"))->at(0, 0), 0xffc86400), 2);
  const auto error = [&](const char* name) {
    return read_image(folder.path(name)).error().message;
  };
  EXPECT_THAT(error("print.jpg"), HasSubstr("CMYK"));
  EXPECT_THAT(error("glass.gif"), HasSubstr("glass.gif: not a PNG"));
  EXPECT_THAT(error("wide.png"), HasSubstr("16385x1 pixels are past the limits"));
  EXPECT_THAT(error("huge.png"), HasSubstr("past the limits"));
  EXPECT_THAT(error_of(""), HasSubstr("empty"));
}

struct Ktx {
  std::uint32_t format = 0;
  std::uint32_t width = 4;
  std::uint32_t height = 4;
  std::string level;
  std::uint32_t scheme = 0;
  std::uint32_t faces = 1;
  bool is_premultiplied = false;
  std::string key;

  std::string bytes() const {
    const auto size = [](const std::string& text) {
      return static_cast<std::uint32_t>(text.size());
    };
    const std::array<std::uint32_t, 28> words{format,
                                              1,
                                              width,
                                              height,
                                              0,
                                              0,
                                              faces,
                                              1,
                                              scheme,  // The header.
                                              104,
                                              16,
                                              120,
                                              4 + size(key),
                                              0,
                                              0,
                                              0,
                                              0,  // Where the descriptor and the keys are.
                                              124 + size(key),
                                              0,
                                              size(level),
                                              0,
                                              0,
                                              0,  // Where the level is.
                                              16,
                                              0,
                                              0,
                                              is_premultiplied ? 1U << 24 : 0,
                                              size(key)};
    return "\xabKTX 20\xbb\r\n\x1a\n" +
           std::string(reinterpret_cast<const char*>(words.data()), sizeof(words)) + key + level;
  }
  Pixmap decoded() const { return decode_image(bytes()).value(); }
};

TEST(Ktx2, ReadsPlainAndZstdTexels) {
  Ktx ktx{43, 1, 2, "\x10\x20\x30\xff\x80\x40\x00\x80"s};
  EXPECT_THAT(ktx.decoded().pixels, ElementsAre(0xff102030, 0x80402000));
  ktx.is_premultiplied = true;
  ktx.key = "KTXorientation\0ru\0"s;
  EXPECT_THAT(ktx.decoded().pixels, ElementsAre(0x80804000, 0xff102030));

  std::string packed(100, 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), "\x10\x20\x30", 3, 1));
  EXPECT_THAT((Ktx{30, 1, 1, packed, 2}.decoded().pixels), ElementsAre(0xff302010));
  EXPECT_THAT(error_of(Ktx{9, 1, 1, packed, 2}.bytes()), HasSubstr("zstd data is damaged"));
}

TEST(Ktx2, ReadsAstc) {
  // A block of one colour, with 16 bits a channel.
  const std::string block = "\xfc\xfd\xff\xff\xff\xff\xff\xff\x20\x20\x40\x40\x60\x60\xff\xff";
  const Pixmap image = Ktx{165, 7, 5, block + block}.decoded();
  EXPECT_EQ(image.at(6, 4), 0xff204060);
}

TEST(Ktx2, RefusesWhatItCannotRead) {
  const std::string file = Ktx{37, 1, 1, "rgba"}.bytes();
  for (std::size_t size = 12; size < file.size(); ++size) {
    EXPECT_THAT(error_of(file.substr(0, size)), HasSubstr("cut short"));
  }
  EXPECT_THAT(error_of(Ktx{0}.bytes()), HasSubstr("Basis Universal"));
  EXPECT_THAT(error_of(Ktx{145}.bytes()), HasSubstr("format 145"));
  EXPECT_THAT(error_of(Ktx{37, 1, 1, "rgba", 0, 6}.bytes()), HasSubstr("cube map"));
  EXPECT_THAT(error_of(Ktx{37, 2, 1, "rgba"}.bytes()), HasSubstr("4 bytes, not 8"));
  EXPECT_THAT(error_of(Ktx{37, ~0U, ~0U}.bytes()), HasSubstr("past the limits"));
}

// Random blocks reach every mode. The sums are of what Mesa 22.3's decoder gives for them.
TEST(Ktx2, ReadsEtc2AsMesaDoes) {
  for (const auto [format, block_bytes, expected] :
       {std::array{147U, 8U, 0x1f870959U}, {150U, 8U, 0x5b55f33aU}, {151U, 16U, 0x1da8d99bU}}) {
    std::mt19937 random(1);
    Ktx ktx{format, 254, 255, std::string(64 * 64 * block_bytes, 0)};
    for (char& byte : ktx.level) byte = static_cast<char>(random());
    const Pixmap image = ktx.decoded();
    std::uint32_t sum = 0;
    for (const std::uint32_t pixel : image.pixels) sum = sum * 31 + pixel;
    EXPECT_EQ(sum, expected) << format;
  }
}

TEST(ImageCache, DropsTheLeastRecentlyUsedButNeverOneInUse) {
  const std::string png = encode_png(noise(10, 10, true).view());
  ImageCache cache(1200);
  const auto get = [&](const char* key, std::string_view bytes) {
    return cache.get(key, [&] { return EncodedImage{key, bytes}; });
  };
  const SharedImage held = get("held", png).value();
  for (const char* key : {"a", "b", "a", "c"}) ASSERT_TRUE(get(key, png));
  EXPECT_EQ(cache.kept_bytes(), 1200U);
  EXPECT_EQ(get("held", "").value(), held);
  EXPECT_TRUE(get("a", ""));
  EXPECT_EQ(get("b", "").error().message, "image 'b': the image is empty");
}

TEST(ImageCache, DecodesAheadOnlyWhenAskedAndWithinItsBudget) {
  const std::string png = encode_png(noise(10, 10, true).view());
  ImageCache cache(800);
  for (const char* key : {"a", "b", "c"}) {
    ASSERT_TRUE(cache.expect(key, [&] { return EncodedImage{key, png}; }));
  }
  EXPECT_EQ(cache.kept_bytes(), 0U);
  cache.decode_ahead();
  for (int wait = 0; wait < 6000 && cache.kept_bytes() < 800; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_EQ(cache.kept_bytes(), 800U);
  EXPECT_EQ(*cache.get("c", {}).value(), noise(10, 10, true));
  EXPECT_EQ(cache.kept_bytes(), 800U);
}

TEST(ImageSurvey, FindsEveryCutAndEveryFlippedBitOfAPng) {
  const std::string png = encode_png(noise(6, 5, true).view());
  EXPECT_EQ(survey_image(png).value().height, 5);
  // The last chunk holds nothing, and decoders do not read it.
  for (std::size_t at = 0; at < png.size() - 8; ++at) {
    std::string flipped = png;
    flipped[at] ^= 4;
    EXPECT_FALSE(survey_image(flipped)) << at;
    EXPECT_FALSE(survey_image(png.substr(0, at))) << at;
  }
}

TEST(ImageCache, FindsAnImageRefInAFolderAndNowhereElse) {
  const test::ScratchFolder folder;
  folder.write("4f2a.JPG", encode_png(noise(2, 2, true).view()));
  EXPECT_EQ(read_image(find_image_file(folder.path(), "4f2a").value()).value().width, 2);
  EXPECT_THAT(find_image_file(folder.path(), "9c").error().message, HasSubstr("add 9c.png"));
  EXPECT_FALSE(find_image_file(folder.path(), "./4f2a"));
  EXPECT_FALSE(find_image_file(folder.path(), ".."));
}

}  // namespace
}  // namespace steadylight::assets
