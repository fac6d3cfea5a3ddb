// Registers the TERRAIN driver.
#include "algorithms.h"
#include "dataset.h"

extern "C" {
#include "forks.h"
}

TRN_API void GDALRegister_TERRAIN() {
    if (!GDAL_CHECK_VERSION("TERRAIN") || GDALGetDriverByName("TERRAIN"))
        return;
    auto *driver = new GDALDriver();
    char *options = trn_open_option_list();
    driver->SetDescription("TERRAIN");
    driver->SetMetadataItem(GDAL_DMD_LONGNAME, "Synthetic terrain");
    driver->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
    driver->SetMetadataItem(GDAL_DCAP_VIRTUALIO, "YES");
    driver->SetMetadataItem(GDAL_DMD_EXTENSION, "terrain");
    driver->SetMetadataItem(GDAL_DMD_EXTENSIONS, "terrain");
    driver->SetMetadataItem(GDAL_DMD_CONNECTION_PREFIX, TRN_PREFIX);
    driver->SetMetadataItem(GDAL_DMD_OPENOPTIONLIST, options);
    driver->SetMetadataItem("TERRAIN_VERSION", trn_version());
    driver->pfnIdentify = TerrainDataset::Identify;
    driver->pfnOpen = TerrainDataset::Open;
    DeclareTerrainAlgorithms(driver);
    CPLFree(options);
    GetGDALDriverManager()->RegisterDriver(driver);
}

void trn_geo_register() {
    trn_watch_forks();
    GDALRegister_TERRAIN(); // first, so that another installed version of the plugin stands aside
    GDALAllRegister();
}
