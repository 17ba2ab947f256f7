// Where the examples get their pixels, and put them.
#pragma once

#include <sylvite/sylvite.h>

#include <string>

// A PNG of 8 or 16 bits, or a JPEG, with the channels that it was saved with.
sylvite::Result<sylvite::Image> read_picture(const std::string& path);

// A u8 picture, as a PNG.
sylvite::Status write_picture(const sylvite::ImageView& picture, const std::string& path);
