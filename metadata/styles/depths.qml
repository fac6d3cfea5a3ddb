<!DOCTYPE qgis>
<!-- Ground cut or laid down. Where nothing changed, the layers below show through. -->
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
    <provider>
      <resampling enabled="true" zoomedInResamplingMethod="bilinear" zoomedOutResamplingMethod="bilinear" maxOversampling="2"/>
    </provider>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" classificationMin="0" classificationMax="10">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="10">
          <item value="0" label="0" color="#ffe9a8" alpha="0"/>
          <item value="1" label="1" color="#fdc162" alpha="170"/>
          <item value="4" label="4" color="#ec6b2d" alpha="235"/>
          <item value="10" label="10" color="#8c1515" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0">
            <numericFormat id="basic">
              <Option type="Map">
                <Option name="decimals" type="int" value="2"/>
              </Option>
            </numericFormat>
          </rampLegendSettings>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
    <resamplingStage>provider</resamplingStage>
  </pipe>
  <blendMode>0</blendMode>
</qgis>
