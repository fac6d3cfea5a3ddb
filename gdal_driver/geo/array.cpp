// A lent array as a GDAL dataset. The MEM driver would not do: it cannot fetch a window on demand.
#include "terrain/geo.h"

#include <gdal_priv.h>
#include <ogr_srs_api.h>

extern "C" {
#include "array.h"
}

#include <algorithm>
#include <cmath>
#include <memory>

namespace {

thread_local const trn_loan *current;

class ArrayBand final : public GDALRasterBand {
  public:
    explicit ArrayBand(const trn_array &array) : array_(array) {
        eDataType = array.buffer.type;
        nBlockXSize = std::min(array.width, 4096);
        nBlockYSize = std::min(array.height, 16);
    }

    double GetNoDataValue(int *known) override {
        return Answer(array_.nodata, known);
    }

    double GetScale(int *known) override {
        return Answer(array_.scale, known);
    }

    double GetOffset(int *known) override {
        return Answer(array_.offset, known);
    }

    const char *GetUnitType() override {
        return array_.unit ? array_.unit : "";
    }

  protected:
    CPLErr IReadBlock(int column, int row, void *cells) override {
        const int x = column * nBlockXSize, y = row * nBlockYSize;
        return Read({x, y, std::min(nBlockXSize, nRasterXSize - x), std::min(nBlockYSize, nRasterYSize - y)},
                    trn_buffer_of(cells, eDataType, nBlockXSize));
    }

    CPLErr IRasterIO(GDALRWFlag direction, int x, int y, int width, int height, void *cells, int across, int down,
                     GDALDataType type, GSpacing cell_bytes, GSpacing row_bytes, GDALRasterIOExtraArg *extra) override {
        return direction == GF_Read && across == width && down == height
                   ? Read({x, y, width, height}, {cells, type, cell_bytes, row_bytes})
                   : GDALRasterBand::IRasterIO(direction, x, y, width, height, cells, across, down, type, cell_bytes,
                                               row_bytes, extra);
    }

  private:
    static double Answer(double value, int *known) {
        if (known)
            *known = !std::isnan(value);
        return value;
    }

    CPLErr Read(trn_window window, trn_buffer to) const {
        trn_buffer view = array_.buffer;
        if (view.cells) {
            view = trn_buffer_at(view, window.x, window.y);
        } else if (!array_.fetch(&array_, window, &view)) {
            CPLError(CE_Failure, CPLE_AppDefined, "its cells could not be fetched");
            return CE_Failure;
        }
        trn_buffer_copy(view, to, window.width, window.height);
        return CE_None;
    }

    const trn_array &array_;
};

class ArrayDataset final : public GDALDataset {
  public:
    ArrayDataset(const trn_array &array, OGRSpatialReferenceH crs) : array_(array), crs_(crs, OSRRelease) {
        poDriver = GetGDALDriverManager()->GetDriverByName("MEM");
        nRasterXSize = array.width;
        nRasterYSize = array.height;
        SetBand(1, new ArrayBand(array));
    }

    const OGRSpatialReference *GetSpatialRef() const override {
        return OGRSpatialReference::FromHandle(crs_.get());
    }

#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 12, 0)
    CPLErr GetGeoTransform(GDALGeoTransform &transform) const override {
#else
    CPLErr GetGeoTransform(double *transform) override {
#endif
        for (int i = 0; i < 6; i++)
            transform[i] = array_.transform[i];
        return trn_is_placed(array_.transform) ? CE_None : CE_Failure;
    }

  private:
    const trn_array &array_;
    std::unique_ptr<void, decltype(&OSRRelease)> crs_;
};

template <typename Array> Array *Named(Array *const *arrays, const char *name) {
    while (*arrays && strcmp((*arrays)->name, name) != 0)
        arrays++;
    return *arrays;
}

} // namespace

const trn_loan *trn_loan_swap(const trn_loan *loan) {
    std::swap(loan, current);
    return loan;
}

const trn_array *trn_lent_input(const char *name) {
    return current && current->inputs ? Named(current->inputs, name) : nullptr;
}

trn_array_output *trn_lent_output(const char *name) {
    return current && current->outputs ? Named(current->outputs, name) : nullptr;
}

GDALDatasetH trn_open_dataset(const char *name, unsigned flags) {
    const trn_array *array = trn_lent_input(name);
    if (!array)
        return GDALOpenEx(name, flags | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr);
    OGRSpatialReferenceH crs = nullptr;
    trn_context context = {};
    if (array->crs && trn_crs_parse(array->crs, &crs, &context) != TRN_OK) {
        CPLError(CE_Failure, CPLE_AppDefined, "%s", context.message);
        return nullptr;
    }
    return GDALDataset::ToHandle(new ArrayDataset(*array, crs));
}
