// The TERRAIN dataset: GDAL's classes, forwarding to a scene.
#ifndef TRN_DATASET_H
#define TRN_DATASET_H

#include "terrain/geo.h"

#include <gdal_priv.h>
#include <ogr_srs_api.h>

extern "C" {
#include "sampling.h"
}

#include <memory>
#include <vector>

// It is not a PAM dataset, which would leave .aux.xml files named after strings.
class TerrainDataset final : public GDALDataset {
  public:
    TerrainDataset(std::shared_ptr<trn_scene> scene, int level);

    static int Identify(GDALOpenInfo *info);
    static GDALDataset *Open(GDALOpenInfo *info);

#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 12, 0)
    CPLErr GetGeoTransform(GDALGeoTransform &transform) const override;
#else
    CPLErr GetGeoTransform(double *transform) override;
#endif
    const OGRSpatialReference *GetSpatialRef() const override;

  private:
    friend class TerrainBand;

    std::shared_ptr<trn_scene> scene_;
    trn_job job_;
    std::vector<std::unique_ptr<TerrainDataset>> overviews_; // each is made on first use
};

#endif
